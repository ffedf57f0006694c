resource: platform.Cluster
kubeform: {kind: EcsCluster}
fields:
  size: {type: integer}

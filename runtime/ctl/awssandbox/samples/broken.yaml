# A service that never comes up. In the sandbox, a task definition that is named like a
# fault has it: try crash:1, out-of-memory:1, bad-secret:1 or quota:1 too.
apiVersion: aws.kubeform.com/v1alpha1
kind: EcsService
metadata:
  name: broken
spec:
  providerRef:
    name: aws
  name: broken
  cluster: demo
  taskDefinition: bad-image:1
  desiredCount: 2
  launchType: FARGATE
  networkConfiguration:
    - subnets: [subnet-0a1b2c3d]
      securityGroups: [sg-0a1b2c3d]

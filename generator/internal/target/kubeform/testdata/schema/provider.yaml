facet: 1
provider: yard
version: 2.0.0
cloud: aws
kubeform: {group: yard.example.com, version: v1beta1, image: "registry.example.com/yard:2.0.0"}

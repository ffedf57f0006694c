# A service that comes up. Change the count or the revision, and apply it again.
apiVersion: aws.kubeform.com/v1alpha1
kind: EcsService
metadata:
  name: web
spec:
  providerRef:
    name: aws
  name: web
  cluster: demo
  taskDefinition: web:1
  desiredCount: 2
  launchType: FARGATE
  networkConfiguration:
    - subnets: [subnet-0a1b2c3d]
      securityGroups: [sg-0a1b2c3d]

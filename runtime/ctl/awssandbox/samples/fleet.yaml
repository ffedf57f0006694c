# A fleet that gets its capacity. Name the template spot-quota or price-too-low to see one fail.
apiVersion: aws.kubeform.com/v1alpha1
kind: Ec2Fleet
metadata:
  name: workers
spec:
  providerRef:
    name: aws
  terminateInstances: true
  targetCapacitySpecification:
    - totalTargetCapacity: 3
      defaultTargetCapacityType: spot
  launchTemplateConfig:
    - launchTemplateSpecification:
        - launchTemplateName: workers
          version: "1"

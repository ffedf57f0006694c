name: demo
runtime: yaml
resources:
  web:
    type: facet-aws:ecs/service:Service
    properties:
      name: web
      cluster: prod
      taskDefinition: web:1
      desiredCount: 2
      launchType: FARGATE
      networkConfiguration: {subnets: [subnet-b, subnet-a], securityGroups: [sg-a]}
      waitForSteadyState: true
      tags: {team: {fn::secret: shop}}
  agent:
    type: facet-aws:ecs/service:Service
    properties: {taskDefinition: "agent:1", schedulingStrategy: DAEMON}
  workers:
    type: facet-aws:ec2/fleet:Fleet
    properties:
      launchTemplateConfig:
        launchTemplateSpecification: {launchTemplateName: workers, version: "1"}
      targetCapacitySpecification: {defaultTargetCapacityType: spot, totalTargetCapacity: 5}
      terminateInstances: true

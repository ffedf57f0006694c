resource: platform.Job
pulumi: {module: ecs, name: TaskDefinition}
fields:
  image: {type: string}

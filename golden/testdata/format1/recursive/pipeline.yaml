resource: flow.Pipeline
description: Runs steps that hold other steps.
fields:
  configuration: {$ref: Configuration, required: true, description: The first step.}
  fallback: {$ref: "#/$defs/Configuration", description: Runs when the first fails.}
  level: {$ref: Level, description: How much to log.}
  read:
    type: object
    description: How to read.
    fields:
      timeout: {type: object, description: When to give up., fields: {seconds: {type: integer, description: After this long.}}}
  write:
    type: object
    description: How to write.
    fields:
      timeout: {type: object, description: When to give up., fields: {retries: {type: integer, description: After this many tries.}}}
  matrix: {type: list, description: Rows of numbers., items: {type: list, items: {type: number}}}
  routes: {type: map, description: Steps by event., items: {type: list, items: {$ref: Configuration}}}
outputs:
  effective: {$ref: Configuration, description: The steps as they run.}
$defs:
  Configuration:
    type: object
    description: One step.
    fields:
      command: {type: string, description: What to run.}
      level: {$ref: Level, description: How much this step logs.}
      children: {type: list, description: The steps inside., items: {$ref: Configuration}}
    rules:
      - {id: command-or-children, exactlyOneOf: [command, children]}
  Level: {type: string, description: An amount of logging., enum: [quiet, loud]}
examples:
  - title: Two steps in one
    spec:
      configuration:
        children: [{command: build}, {command: test, level: loud}]
      matrix: [[1, 2.5], []]
      routes: {push: [{command: deploy}]}

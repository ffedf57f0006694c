resource: ecs.Service
examples:
  - title: Text that each language must quote
    name: my-web
    spec:
      name: quoted
      taskDefinition: "web:1"
      tags: {template: "${x} $$ {{< y >}}", "yes": "1.0", lines: "a: b # c\n\"d\" \\ é"}

resource: lambda.UnitTest
description: "Ends */ a comment \"\"\" a docstring, <script>alert(1)</script> | a cell {{< x >}} {% y %} {{ z }} $${literal} \\n.\u2028//go:build ignore\r\n---\n# heading `a|b` [link](javascript:x) --> &amp;"
fields:
  type: {type: string, description: A keyword in Go.}
  class: {type: string, description: A keyword in most of the others.}
  in: {type: integer, description: A keyword in CEL and Python.}
  namespace: {type: boolean, description: "A keyword in CEL and C#."}
  validate: {type: boolean, description: Named like a generated method.}
  unitTest: {type: string, description: Named like its resource.}
  id: {type: string, description: Reserved twice., kubeform: {name: testID}, pulumi: {name: testId}}
  snake_case: {type: string, description: Taken as written., go: {name: Snake}}
  storage:
    type: string
    description: Values that meet after casing.
    enum: [GLACIER, Glacier, lowest-price, lowestPrice, 2160p, "", "*", output, "it's \"so\"\\", "yes", "1.0"]
  spec:
    type: object
    description: Named like a generated type.
    fields:
      value: {type: string, default: "a: b # c", description: "`"}
  args: {type: object, description: Named like a type of Pulumi's SDKs., fields: {value: {type: string, description: Any text.}}}
rules:
  - {id: keywords, when: {in: {minimum: 1}, storage: ["it's \"so\"\\", ""]}, require: [namespace]}
examples:
  - title: "Text | with <marks> {{ . }}"
    spec: {type: "${not.a.field} \"q\" \\ `b` '''\nline */ ```", storage: "yes", in: 0}

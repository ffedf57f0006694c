# Every kind of value, under names that some language treats specially.
resource: time.Map
description: Holds one of everything.
deprecated: Use something simpler.
fields:
  class: {type: string, required: true, pattern: "^(a|b)[0-9]{3}$", description: A keyword.}
  in: {type: integer, minimum: 5, description: "A keyword, unlike ${subnetIDs}."}
  wait: {type: number, description: A method of every Java object.}
  print: {type: boolean, description: Once a keyword in Python.}
  map: {type: string, minLength: 9, description: Named like its class.}
  elementType: {type: string, description: A method in Go.}
  subnetIDs: {type: set, minItems: 2, items: {type: string}, description: A plural after capitals.}
  maxHTTPBody: {type: integer, description: A word after capitals.}
  ipv6_cidr2Block: {type: string, description: Digits and an underscore.}
  secret: {type: list, sensitive: true, items: {type: string}, description: A secret list.}
  since: {type: timestamp, description: A time.}
  size: {type: integer, enum: [2, 4], description: An integer enum.}
  mode: {type: string, enum: ["", equals, import, 2160p, lowest-price, lowestPrice], description: A string enum.}
  levels: {type: list, items: {$ref: Level}, description: A list of enums.}
  levelByName: {type: map, items: {$ref: Level}, description: A map of enums.}
  matrix: {type: list, items: {type: list, items: {type: number}}, description: Lists in a list.}
  groups: {type: map, items: {type: map, items: {type: string}}, description: Maps in a map.}
  routes: {type: map, items: {type: list, items: {$ref: Step}}, description: Lists of objects in a map.}
  counts: {type: map, items: {type: integer}, description: More entries than Java's Map.of takes.}
  document: {type: json, description: Anything.}
  documents: {type: list, items: {type: json}, description: A list of anything.}
  root: {$ref: Step, description: A recursive type.}
  empty: {type: object, description: Left empty., fields: {note: {type: string, description: Any text.}}}
outputs:
  usage: {type: object, description: Only an output., fields: {state: {type: string, enum: [up, down], description: An enum there.}}}
$defs:
  Level: {type: string, enum: [quiet, loud]}
  Step:
    type: object
    fields:
      command: {type: string, description: What to run.}
      steps: {type: list, items: {$ref: Step}, description: The steps inside.}
    rules:
      - {id: one-kind, exactlyOneOf: [command, steps]}
examples:
  - title: Inputs
    name: class
    uses:
      other: {description: "Ends */ a comment \\u000a {{< x >}}.", values: {id: a123, count: 7, share: 0.5, level: loud}}
    spec:
      class: {$ref: other.id}
      in: {$ref: other.count}
      wait: {$ref: other.count}
      map: "${a} \"q\" \\ `b` '''\nline */ ``` {{% c %}} \u2028 😀"
      subnetIDs: ["yes", "1.0"]
      secret: []
      since: 2030-01-31T09:00:00+01:00
      size: 4
      mode: ""
      levels: [quiet, {$ref: other.level}]
      levelByName: {"a b": loud}
      matrix: [[1, {$ref: other.share}], []]
      groups: {a: {b: c}, d: {}}
      routes: {push: [{command: deploy}]}
      counts: {a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9, j: 10, k: 11}
      document: {list: [1, 2.5, true, null, {deep: []}], text: x}
      documents: [1, {a: b}]
      root: {steps: [{steps: [{command: build}]}]}
      empty: {}
    options: {ignoreChanges: [root.steps], dependsOn: [other]}

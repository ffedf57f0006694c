resource: stock.Shelf
description: |
  Holds books in one room.

  Its ${capacity} is fixed when ${mode} is `fixed`.
notes:
  - {title: Moving, text: "A change of ${room} builds a new shelf."}
timeouts: {create: 90s, delete: 1h}
import: {id: ROOM/NAME, example: east/atlases, description: "The ${room} comes first."}
permissions: [stock:Build, stock:Inspect]
kubeform:
  plural: shelves
  shortNames: [shf]
  columns:
    - {name: Mode, path: mode, from: spec}
    - {name: Used, path: usage.books}
    - {name: Built, path: builtAt, wide: true}
fields:
  name:
    type: string
    description: The shelf's name, unique in its room.
    required: true
    immutable: true
    minLength: 1
    maxLength: 40
    pattern: ^[a-z0-9-]+$
    pulumi: {autoName: true}
  room: {type: string, immutable: true, default: main, description: Where it stands.}
  mode:
    type: string
    description: How it grows.
    enum: [fixed, elastic]
    aliases: {stretchy: elastic}
    default: fixed
  capacity: {type: integer, minimum: 0, maximum: 500, description: How many books fit.}
  boards: {type: integer, enum: [2, 4, 8], description: How many boards it has.}
  loadLimit: {type: number, minimum: 0.5, description: Kilograms per board.}
  locked: {type: boolean, default: false, description: Whether it has a lock.}
  lockCode: {type: string, sensitive: true, writeOnly: true, description: "Opens it when ${locked} is `true`."}
  opensAt: {type: timestamp, description: When readers may use it.}
  layout: {type: json, description: A free-form plan.}
  genres: {type: set, maxItems: 5, items: {type: string, maxLength: 20}, description: What it holds.}
  labels: {type: map, maxProperties: 10, items: {type: string}, description: Your own notes.}
  colour: {type: string, deprecated: "Use ${labels}.", description: Its paint.}
  keepBooks: {type: boolean, control: true, description: Whether a delete leaves the books in the room.}
  sensor:
    type: object
    description: Counts the books.
    fields:
      deviceId: {type: string, description: The sensor's serial number.}
      deviceIp: {type: string, description: "Its address, in place of ${deviceId}."}
      interval: {type: integer, default: 60, immutable: true, description: Seconds between counts.}
    rules:
      - {id: one-device, exactlyOneOf: [deviceId, deviceIp]}
  sections:
    type: list
    description: Its parts, from the top.
    minItems: 1
    maxItems: 8
    kubeform: {name: section}
    items:
      type: object
      title: Section
      fields:
        label: {type: string, required: true, description: The sign on it.}
        reserved: {type: integer, description: Places kept free.}
        overflow: {type: boolean, description: Whether it may spill into the next.}
outputs:
  url: {type: string, description: Its page in the catalogue.}
  builtAt: {type: timestamp, description: When it was built.}
  usage:
    type: object
    description: How full it is.
    fields:
      books: {type: integer, description: Books on it now.}
rules:
  - id: fixed-size
    description: A fixed shelf cannot grow.
    when: {mode: fixed}
    require: [capacity]
    forbid: ["sections[*].overflow"]
  - {id: code-needs-lock, unless: {locked: true}, forbid: [lockCode]}
  - {id: one-reserve, expect: {sections: {maxItems: 1, where: {reserved: {minimum: 1}}}}}
  - {id: elastic-boards, when: {mode: stretchy, sensor: {present: true}}, expect: {boards: {not: 2}, sensor.interval: {maximum: 120}}}
  - {id: one-plan, atMostOneOf: [layout, [sections, boards]]}
examples:
  - title: A small shelf
    spec: {name: atlases, capacity: 0, genres: [maps, 1984], labels: {floor: "2"}}
  - title: Growing with its sensor
    name: novels
    description: "The sensor decides ${capacity}."
    uses:
      counter: {description: A sensor that is already installed., values: {id: sn-17, period: 30}}
    spec:
      name: novels
      mode: elastic
      loadLimit: 0.5
      opensAt: 2030-01-31T09:00:00Z
      sensor: {deviceId: {$ref: counter.id}, interval: {$ref: counter.period}}
      sections: [{label: A to M, overflow: true}, {label: N to Z, reserved: 4}]
    options: {ignoreChanges: [capacity], dependsOn: [counter]}

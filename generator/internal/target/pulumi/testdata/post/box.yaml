resource: mail.Box
description: Takes letters until ${closesAt}.
notes: [{title: Keys, text: "Keep ${lock.code} safe.\n\nIt is never shown."}]
import: {id: STREET/NAME, example: "high street/7"}
fields:
  name: {type: string, required: true, immutable: true, pulumi: {autoName: true}}
  street: {type: string, required: true}
  size: {type: string, enum: [small, large], default: small}
  slots: {type: integer, enum: [1, 2]}
  serial: {type: integer, enum: [1, 4294967296]}
  closesAt: {type: timestamp, deprecated: "Use \"hours\" */ instead."}
  hours: {type: map, items: {type: set, items: {type: number}}}
  label: {type: json}
  pin: {type: string, required: true, writeOnly: true, sensitive: true}
  lock: {$ref: Lock}
outputs:
  state: {type: string, required: true, enum: [open, full]}
rules:
  - {id: large-has-lock, when: {size: large}, require: [lock]}
$defs:
  Lock:
    type: object
    fields:
      code: {type: string, required: true, sensitive: true}
      spare: {$ref: Lock}

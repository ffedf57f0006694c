resource: stock.Shelf
fields:
  costCenter: {type: string, required: true, description: Who pays for it.}
  capacity: {maximum: 100}
  colour: null
rules:
  - {id: one-plan, remove: true}
  - {id: always-locked, expect: {locked: true}}
examples:
  - {title: A small shelf, spec: {costCenter: maps, locked: true}}

facet: 1
generate:
  - schema: schema
    out: .facet
    targets: [docs]
    docs: {flavor: mkdocs, content: docs/reference, assets: docs/facet}

facet: 1
generate:
  - schema: schema/aws
    out: out/aws
  - schema: schema/azure
    out: out/azure

facet: 1
provider: tree
version: 0.1.0

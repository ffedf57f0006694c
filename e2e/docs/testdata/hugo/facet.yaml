facet: 1
generate:
  - schema: schema
    out: .facet
    targets: [docs]
    docs:
      flavor: hugo
      content: content/reference
      assets: static/facet
      urlPrefix: /site/reference
      assetURL: /site/facet
      frontMatter: {audience: operators}

facet: 1
provider: library
version: 1.2
displayName: Library
description: Shelves and loans of a lending library.
banner: A preview; names may still change.
publisher: Facet
license: Apache-2.0
homepage: https://example.com/library
repository: https://example.com/library/source
kubeform: {group: library.example.com, version: v1, image: example.com/library-controller:1.2.0}
pulumi: {name: library, pluginDownloadURL: https://example.com/plugins}
config:
  branch: {type: string, immutable: true, description: The branch to manage.}
  apiKey: {type: string, sensitive: true, kubeform: {name: api_key}, description: Signs each request.}
  proxy:
    type: object
    description: A proxy to go through.
    fields:
      url: {type: string, required: true, description: Its address.}

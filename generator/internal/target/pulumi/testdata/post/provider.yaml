facet: 1
provider: post
version: 2.1.0
displayName: Post Office
description: Mailboxes.
publisher: Example
pulumi: {pluginDownloadURL: "https://example.com/plugins", goImportPath: example.com/post/sdk/post, nodePackage: "@example/post"}
config:
  town: {type: string, immutable: true, enum: [north, south], description: Where the office is.}
  key: {type: string, sensitive: true, description: "Opens the office in ${town}."}

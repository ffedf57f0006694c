facet: 1
provider: odd-shapes
version: 1.0.0
displayName: Odd <i>shapes</i>
banner: A <b>preview</b>.
homepage: "https://example.com/a(b)_c_"
config:
  token: {type: string, sensitive: true, kubeform: {name: api_token}, description: Signs requests.}

facet: 1
provider: azure
version: 0.1.0
displayName: Azure
description: Azure resources, managed through Azure Resource Manager.
publisher: facetgen
license: Apache-2.0
repository: https://github.com/facetgen/facet
homepage: https://github.com/facetgen/facet
kubeform: {group: azure.kubeform.com, version: v1alpha1, image: "facet-azure-controller:0.1.0"}
pulumi:
  name: facet-azure
  pluginDownloadURL: github://api.github.com/facetgen/facet

config:
  subscriptionId:
    type: string
    immutable: true
    kubeform: {name: subscription_id}
    description: The subscription of the resources whose path does not name one. `AZURE_SUBSCRIPTION_ID` is the fallback.
  tenantId:
    type: string
    kubeform: {name: tenant_id}
    description: The Microsoft Entra tenant to sign in to.
  clientId:
    type: string
    kubeform: {name: client_id}
    description: The service principal to sign in as, with ${clientSecret} and ${tenantId}.
  clientSecret:
    type: string
    sensitive: true
    kubeform: {name: client_secret}
    description: The secret of ${clientId}. Without it or ${accessToken}, the Azure SDK searches for credentials.
  accessToken:
    type: string
    sensitive: true
    description: A bearer token for Resource Manager. It is used as it is, and never renewed.
  environment:
    type: string
    enum: [public, usgovernment, china]
    default: public
    immutable: true
    description: Which of Azure's clouds holds the resources.
  endpoint:
    type: string
    description: A URL that takes the place of Resource Manager's. Plain HTTP is allowed on loopback only.
  defaultTags:
    type: map
    items: {type: string}
    description: Tags for every resource that has tags. A resource's own tag with the same key wins.

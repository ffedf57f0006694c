facet: 1
provider: odd-names
version: 1
description: "*/ <b>{{ .Site }}</b>"

facet: 1
provider: aws
version: 0.1.0
extends: builtin:aws

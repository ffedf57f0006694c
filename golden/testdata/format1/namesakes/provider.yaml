facet: 1
extends: builtin:aws

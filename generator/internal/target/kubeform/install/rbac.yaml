apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: $NAME
rules:
  # The controller patches its finalizer and its annotation, never a spec.
  - apiGroups: [$GROUP]
    verbs: [get, list, watch, patch]
    resources: $KINDS
  - apiGroups: [$GROUP]
    verbs: [patch]
    resources: $STATUSES
  # It watches the metadata of Secrets, and reads those that a providerRef names.
  - apiGroups: [""]
    verbs: [get, list, watch]
    resources: [secrets]
  # When a Secret has gone, it asks whether the whole namespace is going.
  - apiGroups: [""]
    verbs: [get]
    resources: [namespaces]
  - apiGroups: [events.k8s.io]
    verbs: [create, patch]
    resources: [events]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: $NAME
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: $NAME
subjects:
  - kind: ServiceAccount
    name: $NAME
    namespace: facet-system
---
# For leader election.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: $NAME
  namespace: facet-system
rules:
  - apiGroups: [coordination.k8s.io]
    verbs: [create]
    resources: [leases]
  - apiGroups: [coordination.k8s.io]
    verbs: [get, update]
    resources: [leases]
    resourceNames: [$NAME]
  - apiGroups: [""]
    verbs: [create, patch]
    resources: [events]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: $NAME
  namespace: facet-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: $NAME
subjects:
  - kind: ServiceAccount
    name: $NAME
    namespace: facet-system

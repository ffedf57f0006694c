apiVersion: bank.example.com/v1
kind: BankSafe
metadata:
  annotations:
    bank.example.com/resource: '{"object":"default/a","uid":"uid-a","id":"safe-1"}'
  finalizers:
  - bank.example.com/facet
  generation: 1
  name: a
  namespace: default
  uid: uid-a
spec:
  code: hidden-one
  providerRef:
    name: bank
  shelves: 2
status:
  checkpoint:
    applied:
      code: sha256:63b7e36b3481e2495898c8384e5f72fc
      shelves: 2
    claim: sha256:18431b5f28e6b10c059c275bdf2ed4fa
    state:
      id: safe-1
      phase: done
      seen: "2026-12-25T14:35:28.063060052Z"
    uid: uid-a
    version: 1
  conditions:
  - lastTransitionTime: "2026-12-25T14:35:28Z"
    message: The resource matches the spec.
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  observedGeneration: 1
  output:
    id: safe-1
    providerRef:
      name: bank
    shelves: 2
  phase: Running
  state:
    lineage: uid-a
    serial: 1
    terraform_version: ""
    version: 1

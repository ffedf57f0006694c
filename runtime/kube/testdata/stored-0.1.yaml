apiVersion: bank.example.com/v1
kind: BankSafe
metadata:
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
    claim: sha256:67c1629f907b51cb224918f40fcfc10f
    state:
      id: safe-1
      phase: done
      seen: "2026-12-25T12:12:19.458310989Z"
  conditions:
  - lastTransitionTime: "2026-12-25T12:12:19Z"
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

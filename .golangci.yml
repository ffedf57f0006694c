version: "2"

run:
  timeout: 30m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        seam:
          files: ["**/runtime/resource/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        runtime:
          files: ["**/runtime/**", "!**/e2e/**"]
          deny:
            - {pkg: github.com/facetgen/facet/generator, desc: the runtime does not know the generator}
            - {pkg: github.com/facetgen/facet/out, desc: the runtime sees generated code only through a registry}
        generic-driver:
          files: ["**/runtime/aws/*.go", "!$test"]
          deny:
            - {pkg: github.com/aws/aws-sdk-go-v2/service, desc: the generic driver imports no service}
        generator:
          files: ["**/generator/**", "**/cmd/facet/**", "!$test"]
          list-mode: lax
          allow: [github.com/facetgen/facet/runtime/resource]
          deny:
            - {pkg: github.com/facetgen/facet/runtime, desc: the generator imports only runtime/resource}
            - {pkg: github.com/facetgen/facet/out, desc: the generator must build without its output}
            - {pkg: github.com/aws, desc: the generator links no cloud SDK}
            - {pkg: github.com/Azure, desc: the generator links no cloud SDK}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the generator links no controller-runtime}
        targets:
          files: ["**/generator/internal/target/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/target/, desc: what two targets share sits below both}
  exclusions:
    generated: strict
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

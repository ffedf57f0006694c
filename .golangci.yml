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
          files: ["**/runtime/**", "!**/e2e/**", "!**/runtime/internal/scenarios/**"]
          deny:
            - {pkg: github.com/facetgen/facet/generator, desc: the runtime does not know the generator}
            - {pkg: github.com/facetgen/facet/out, desc: the runtime sees generated code only through a registry}
        ability:
          files: ["**/runtime/internal/ability/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/facetgen/facet/runtime/lifecycle
            - github.com/facetgen/facet/runtime/resource
            - github.com/facetgen/facet/runtime/wait
        plan:
          files: ["**/runtime/internal/plan/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/facetgen/facet/runtime/internal/ability
            - github.com/facetgen/facet/runtime/lifecycle
            - github.com/facetgen/facet/runtime/resource
        engine:
          files: ["**/runtime/internal/engine/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/facetgen/facet/runtime/internal/ability
            - github.com/facetgen/facet/runtime/internal/digest
            - github.com/facetgen/facet/runtime/internal/plan
            - github.com/facetgen/facet/runtime/internal/record
            - github.com/facetgen/facet/runtime/lifecycle
            - github.com/facetgen/facet/runtime/resource
            - github.com/facetgen/facet/runtime/wait
        drivers:
          files: ["**/runtime/aws/**", "**/runtime/azure/**", "**/runtime/rest/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/runtime/internal/engine, desc: drivers import ability and not the engine}
        model:
          files: ["**/generator/internal/model/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/loader, desc: it is above the model}
            - {pkg: github.com/facetgen/facet/generator/internal/importer, desc: it is above the model}
            - {pkg: github.com/facetgen/facet/generator/internal/render, desc: it is above the model}
            - {pkg: github.com/facetgen/facet/generator/internal/target, desc: it is above the model}
            - {pkg: github.com/facetgen/facet/generator/internal/pipeline, desc: it is above the model}
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: it is above the model}
        loader:
          files: ["**/generator/internal/loader/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/importer, desc: it is above the loader}
            - {pkg: github.com/facetgen/facet/generator/internal/render, desc: it is above the loader}
            - {pkg: github.com/facetgen/facet/generator/internal/target, desc: it is above the loader}
            - {pkg: github.com/facetgen/facet/generator/internal/pipeline, desc: it is above the loader}
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: it is above the loader}
        importer:
          files: ["**/generator/internal/importer/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/target/, desc: it is above the importers}
            - {pkg: github.com/facetgen/facet/generator/internal/pipeline, desc: it is above the importers}
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: it is above the importers}
        render:
          files: ["**/generator/internal/render/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/loader, desc: rendering sees only the model}
            - {pkg: github.com/facetgen/facet/generator/internal/importer, desc: it is above what targets share}
            - {pkg: github.com/facetgen/facet/generator/internal/target/, desc: it is above what targets share}
            - {pkg: github.com/facetgen/facet/generator/internal/pipeline, desc: it is above what targets share}
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: it is above what targets share}
        pipeline:
          files: ["**/generator/internal/pipeline/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: it is above the pipeline}
        shared:
          files: ["**/internal/source/*.go", "**/internal/diag/*.go", "**/internal/manifest/*.go", "**/internal/kubeshape/*.go", "**/internal/tfshape/*.go", "**/internal/tagsall/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/facetgen/facet/runtime/resource]
          deny:
            - {pkg: github.com/facetgen/facet/runtime, desc: what both halves share imports only runtime/resource}
            - {pkg: github.com/facetgen/facet/generator, desc: what both halves share is below the generator}
        testkit:
          files: ["!**/testkit/**", "!**/e2e/**", "!$test"]
          deny:
            - {pkg: github.com/facetgen/facet/internal/testkit, desc: it is for tests only}
        generic-driver:
          files: ["**/runtime/aws/*.go", "!$test"]
          deny:
            - {pkg: github.com/aws/aws-sdk-go-v2/service, desc: the generic driver imports no service}
        generator:
          files: ["**/generator/**", "**/cmd/facet/**", "**/cmd/facet-lite/**", "!$test"]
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
            - {pkg: github.com/facetgen/facet/generator/internal/loader, desc: a target sees only the model and render}
            - {pkg: github.com/facetgen/facet/generator/internal/importer, desc: a target sees only the model and render}
            - {pkg: github.com/facetgen/facet/generator/internal/pipeline, desc: a target sees only the model and render}
            - {pkg: github.com/facetgen/facet/generator/internal/cli, desc: a target sees only the model and render}
  exclusions:
    generated: strict
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

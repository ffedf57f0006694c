INSTALL := e2e/tools/install.sh
# Without the tag grpcnotrace, gRPC's debug page keeps every EC2 operation from being linked away.
PLUGINS := $(wildcard ./cmd/pulumi-resource-* ./cmd/terraform-provider-*)

# What shares state between goroutines. None links the EC2 SDK, which takes minutes to compile for the race detector.
RACE := ./runtime/internal/engine ./runtime/internal/scenarios/batching ./runtime/kube ./generator/internal/pipeline
# It is named first so that it does not run alone at the end.
LONGEST := ./runtime/internal/scenarios/chaos
# The tests that are built only for e2e-all, or only on request.
ALL_TAGS := slow,realaws

export FACET_CORPUS ?= $(abspath ../shared/corpus)

.PHONY: build generate test e2e e2e-all lint corpus bench bench-runtime dist

build: ## The commands, in bin/
	go build -o bin/ $(filter-out $(PLUGINS),$(wildcard ./cmd/*))
	go build -tags grpcnotrace -o bin/ $(PLUGINS)

generate: ## out/, from the bundled schemas
	go run ./cmd/facet generate

test: ## Unit, golden, property and scenario tests; needs only Go and a C compiler for the race detector
	go test $(LONGEST) ./...
	go test -race -short $(RACE)

e2e: ## One real consumer for each target; installs the programs outside the checkout
	$(INSTALL) conda pulumi terraform node browser gitea
	go test -C e2e -count=1 -p 3 -timeout 40m ./...

e2e-all: ## The same, and the slow judges: .NET, Java, Python, Hugo, MkDocs and installs
	$(INSTALL) conda pulumi terraform node browser judges official gitea servers
	go test -C e2e -count=1 -p 3 -timeout 90m -tags slow ./...

lint:
	$(INSTALL) lint
	go vet ./...
	go vet -C e2e -tags $(ALL_TAGS) ./...
	e2e/tools/lint.sh $(ALL_TAGS)

corpus: ## Imports, generates and checks every schema of the corpus
	$(INSTALL) conda terraform
	go test -C e2e -count=1 -timeout 3h -v ./corpus -all

bench: ## Facet beside its peers; see docs/internals/performance.md
	$(INSTALL) peers
	go run -C e2e ./bench $(BENCHFLAGS)

bench-runtime: ## The providers, facetctl, the controller with 1,000 objects, an OpenAPI import and a whole cloud's site
	$(INSTALL) conda browser terraform official
	go test -C e2e -p 1 -run '^$$' -bench . -benchtime 3x -timeout 1h -tags slow ./pulumi ./terraform ./facetctl ./openapi ./docs
	go test -C e2e -run '^$$' -bench . -benchtime 1x -timeout 1h ./kube

dist: ## Release archives and checksums, in dist/
	go run ./cmd/facet dist $(DISTFLAGS) ./cmd/facet ./cmd/facetctl ./cmd/pulumi-resource-facet-aws ./cmd/terraform-provider-facetaws

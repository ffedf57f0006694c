TOOLS := $(or $(FACET_TOOLS),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/facet-tools)
LINT := $(TOOLS)/lint/bin/golangci-lint
INSTALL := e2e/tools/install.sh
# Without the tag grpcnotrace, gRPC's debug page keeps every EC2 operation from being linked away.
PLUGINS := $(wildcard ./cmd/pulumi-resource-*)

export FACET_CORPUS ?= $(abspath ../shared/corpus)
# The linter keys a finding by the code but stores its absolute path, so checkouts cannot share a cache.
export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache$(CURDIR)

.PHONY: build generate test e2e lint corpus bench bench-runtime dist

build: ## The commands, in bin/
	go build -o bin/ $(filter-out $(PLUGINS),$(wildcard ./cmd/*))
	go build -tags grpcnotrace -o bin/ $(PLUGINS)

generate: ## out/, from the bundled schemas
	go run ./cmd/facet generate

test: ## Unit, golden and property tests; needs only Go
	go test ./...

e2e: ## Tests against real programs, which it installs outside the checkout
	$(INSTALL) conda pulumi node judges browser
	go test -C e2e -count=1 -p 2 -timeout 40m ./...
	go test -C e2e -count=1 -race ./race

lint:
	$(INSTALL) lint
	go vet ./...
	go vet -C e2e -tags realaws ./...
	$(LINT) run --allow-serial-runners ./...
	cd e2e && $(LINT) run --allow-serial-runners --build-tags realaws ./...

corpus: ## Imports, generates and checks every schema of the corpus
	$(INSTALL) conda
	go test -C e2e -count=1 -timeout 3h -v ./corpus -all

bench: ## Facet beside its peers; see docs/performance.md
	$(INSTALL) peers
	go run -C e2e ./bench $(BENCHFLAGS)

bench-runtime: ## The provider's footprint, the controller with 1,000 objects, and a whole cloud's site
	$(INSTALL) conda browser
	go test -C e2e -p 1 -run '^$$' -bench . -timeout 1h ./pulumi ./kube ./docs

dist: ## Release archives and checksums, in dist/
	go run ./cmd/facet dist $(DISTFLAGS) ./cmd/facet ./cmd/facetctl ./cmd/pulumi-resource-facet-aws

# `make test` runs every test. `make check` runs the rest of what CI does.

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

PKGS      ?= ./...
TESTFLAGS ?=
PART      ?= .

# The benchmarks, and the tests beside other libraries, are modules of their own.
# Naming PKGS leaves them out; MODULES=internal/neighbours takes one alone.
BENCH      := internal/bench
NEIGHBOURS := internal/neighbours
MODULES    := . $(if $(filter ./...,$(PKGS)),$(BENCH) $(NEIGHBOURS))
each        = @for module in $(MODULES); do (cd $$module && $(1)) || failed=1; done; test -z "$$failed"

# The tests' ent clients are not in Git, and the tests that use them have the build tag entclients.
ENT_CLIENTS := $(patsubst %/generate.go,%/client.go,$(wildcard internal/integration/ent/*/generate.go))

# Every build tag, for the checks. .golangci.yml has the same list.
TAGS := entclients,outside

# Tools are built once for each version, outside the checkout and its go.mod.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/snowkey-tools
tool   = $(TOOLS)/$(subst @,/,$(1))

.DELETE_ON_ERROR:
.PHONY: test test-raced test-longest databases ent-clients check fmt vet lint tidy generate generated docs outside api api-baseline tools bench bench-migrate bench-mysql bench-bridge

# The longest suite runs without the race detector, which would make it far longer.
# The conformance suite takes the same backend through every command with it.
LONGEST := /internal/integration/migrate$$

# Usage: $(call test_packages,FLAGS FOR GREP,FLAGS FOR GO TEST)
# Naming only the packages with tests keeps generated ones out of the output.
test_packages = $(call each,tested=$$(go list -tags entclients -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' $(PKGS)) && \
	tested=$$(echo "$$tested" | grep $(1) '$(LONGEST)' || true) && \
	{ test -z "$$tested" || go test -tags entclients $(2) -timeout 20m $(TESTFLAGS) $$tested; })

test: test-raced test-longest

test-raced: databases ent-clients
	$(call test_packages,-v,-race)

test-longest: databases ent-clients
	$(call test_packages,,)

databases:
	@sh .ci/databases.sh $(if $(filter $(NEIGHBOURS),$(MODULES)),redis)

ent-clients: $(ENT_CLIENTS)

$(ENT_CLIENTS): %/client.go: %/generate.go %/schema/schema.go $(wildcard entmixin/*.go) go.mod
	go generate ./$*

check: fmt vet lint tidy generated outside api

fmt:
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "run gofmt -w on: $$files"; exit 1; }

vet: ent-clients
	$(call each,go vet -tags $(TAGS) $(PKGS))

lint: $(call tool,$(GOLANGCI_LINT))/golangci-lint ent-clients
	$(call each,$(abspath $<) run $(PKGS))

tidy:
	$(call each,go mod tidy -diff)

generate:
	go generate ./...

generated:
	@sh .ci/generated.sh

# Compiles the Go code in README.md and docs/; PAGE=gorm.md takes one page.
docs:
	go test -tags outside -count=1 -run 'TestDocs/$(PAGE)' ./internal/outside

# Uses the module as others do: from the docs, from other modules, on other platforms.
outside:
	go test -tags outside -count=1 -timeout 20m $(TESTFLAGS) ./internal/outside

# Rewrites the figures in docs/performance.md, so run it on an idle machine.
# PART is Generator, Sustained, Burst, JSON, ORM or Inserts.
bench:
	@grep -Eq '^func Benchmark($(PART))' $(BENCH)/parts_test.go || { echo "no part is named $(PART); see docs/performance.md"; exit 1; }
	go test -C $(BENCH) -run '^$$' -bench 'Benchmark($(PART))' -benchtime 1x -timeout 1h -publish

bench-bridge:
	go test ./internal/integration/bridge -run '^$$' -bench . -benchtime 1x -count 5 -timeout 1h

bench-migrate:
	go test ./internal/integration/migrate -run '^$$' -bench . -benchtime 1x -timeout 1h

bench-mysql:
	go test ./internal/integration/mysqlmigrate -run '^$$' -bench . -benchtime 1x -timeout 1h

api:
	go run ./internal/api

api-baseline:
	go run ./internal/api -record

tools: $(call tool,$(GOLANGCI_LINT))/golangci-lint

$(call tool,$(GOLANGCI_LINT))/golangci-lint:
	GOBIN=$(@D) go install $(GOLANGCI_LINT)

PREFIX ?= /usr/local
DIST ?= dist
GO ?= go
VERSION = $(shell sed -n 's/^version: //p' agent.yaml)
OPS = $(or $(shell command -v ops),$(wildcard $(HOME)/.ops/bin/ops))
HOST_ARCH = $(if $(filter arm64,$(shell $(GO) env GOHOSTARCH)),arm64,amd64)
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

BUILD := CGO_ENABLED=0 $(GO) build -trimpath
SUMMARIZER := $(GO) run ./cmd/summarizer
GUESTS := bin/summarizer-agent bin/summarizer-agent-arm64
OURS := --go agent/internal/api/api.go
SLUGIFY := --spec examples/slugify/spec.md --dir examples/slugify --go examples/slugify/agent.go
# sh leaves the ~ in PREFIX=~/.local as it is, so it is expanded here.
BINDIR = $(DESTDIR)$(if $(filter ~ ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))/bin

.PHONY: run test build command guest guest-amd64 guest-arm64 manifest tables weights image boot bench overload cluster race fuzz lint install dist dist-image dist-image-amd64 dist-image-arm64 clean

run: command guest-$(HOST_ARCH)
	@exec bin/summarizer demo $(if $(PORT),--port $(PORT))

# Other tests that run beside TestTranslatedBlocks add to its count, so it runs alone.
test:
	$(GO) test -count 1 -parallel 3 -timeout 30m -skip '^TestTranslatedBlocks$$' ./...
	$(GO) test -count 1 -run '^TestTranslatedBlocks$$' ./e2e

build: guest command

command:
	$(BUILD) -ldflags='-s -w' -o bin/summarizer ./cmd/summarizer

guest: guest-amd64 guest-arm64

# -E starts the guest in agent/loader. GOAMD64 and GOARM64 are pinned because the emulated CPUs have only those instructions.
guest-amd64:
	GOOS=linux GOARCH=amd64 GOAMD64=v1 $(BUILD) -ldflags='-s -w -E nanos_entry' -o bin/summarizer-agent ./cmd/summarizer-agent

guest-arm64:
	GOOS=linux GOARCH=arm64 GOARM64=v8.0 $(BUILD) -ldflags='-s -w' -o bin/summarizer-agent-arm64 ./cmd/summarizer-agent

manifest:
	$(SUMMARIZER) manifest generate $(OURS)
	$(SUMMARIZER) manifest generate $(SLUGIFY)

tables:
	$(GO) test -count 1 ./core/internal/word ./core/internal/lang -run TablesAreCurrent -update

# docs/method.md says what CORPUS must hold.
weights:
	$(GO) run -tags fit ./internal/fit $(CORPUS)

image: build
	bin/summarizer image

boot: image
	@exec bin/summarizer boot $(if $(PORT),--port $(PORT))

bench:
	$(GO) test -run '^$$' -bench . -benchmem -p 1 ./core/... ./agent ./cmd/summarizer ./internal/files/...
	$(GO) test -run '^$$' -bench 'Start|NewConnection' -benchtime $(or $(RUNS),25)x -timeout 1h ./e2e
	$(GO) test -run '^$$' -bench AskFolder ./e2e

overload:
	REQUIRE_TOOLS=1 $(GO) test -run Overload -v -count 1 -timeout 2h ./e2e -full

race:
	$(GO) test -race -count 1 ./agent/server/... ./internal/vm/proxy ./boot ./cmd/summarizer

# Go fuzzes one target at a time. Each line of the list is a file and a target in it.
# The limit is a number of inputs, because Go sometimes reports the end of a time limit as a failure.
fuzz:
	grep -r -o --include '*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(or $(FUZZTIME),5000x) -fuzzminimizetime 20x "$$(dirname $$file)" || exit 1; \
	done

cluster:
	REQUIRE_TOOLS=1 $(GO) test -run Cluster -v -count 1 -timeout 20m ./e2e -full

lint:
	@files="$$(gofmt -l .)" && test -z "$$files" || { echo "gofmt does not accept these files: $$files"; exit 1; }
	$(GO) vet -tags fit ./...
	$(GO) run $(STATICCHECK) -tags fit ./...
	$(SUMMARIZER) manifest generate $(OURS) --check
	$(SUMMARIZER) manifest generate $(SLUGIFY) --check

install: build
	install -d "$(BINDIR)"
	install bin/summarizer $(GUESTS) "$(BINDIR)"

dist: $(PLATFORMS:%=dist-%)

# The archives get an image of their own, since the one in dist/ may have been built with other settings.
# Nanos is under the Apache License. So is cobra, whose copy of the text is at hand wherever this builds.
dist-image-amd64 dist-image-arm64: dist-image-%: guest
	rm -rf bin/image-$*
	$(SUMMARIZER) image --agent bin/summarizer-agent$(filter -arm64,-$*) --out bin/image-$*/summarizer.img
	cp image/NOTICE bin/image-$*/
	cat "$$($(GO) list -m -f '{{.Dir}}' github.com/spf13/cobra)/LICENSE.txt" > bin/image-$*/LICENSE-APACHE-2.0

dist-image: dist-image-amd64 dist-image-arm64

# An archive's image has the architecture of its host, so that hardware can run it.
$(filter %-amd64,$(PLATFORMS:%=dist-%)): $(if $(OPS),dist-image-amd64)
$(filter %-arm64,$(PLATFORMS:%=dist-%)): $(if $(OPS),dist-image-arm64)

dist-%: NAME = summarizer-$(VERSION)-$*
dist-%: guest
	rm -rf $(DIST)/$(NAME) && mkdir -p $(DIST)/$(NAME)
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -ldflags='-s -w' -o $(DIST)/$(NAME)/summarizer ./cmd/summarizer
	cp -R $(GUESTS) agent.yaml config.json README.md CHANGELOG.md docs $(DIST)/$(NAME)
	$(if $(OPS),cp -R bin/image-$(word 2,$(subst -, ,$*)) $(DIST)/$(NAME)/dist,@echo "ops is not installed, so this archive has no image")
	tar -czf $(DIST)/$(NAME).tar.gz -C $(DIST) $(NAME)
	rm -r $(DIST)/$(NAME)

clean:
	rm -rf bin dist

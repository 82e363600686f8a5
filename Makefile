PREFIX ?= /usr/local
DIST ?= dist
GO ?= go
VERSION = $(shell sed -n 's/^version: //p' agent.yaml)
OPS = $(or $(shell command -v ops),$(wildcard $(HOME)/.ops/bin/ops))
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

BUILD := CGO_ENABLED=0 $(GO) build -trimpath
SUMMARIZER := $(GO) run ./cmd/summarizer
SLUGIFY := --spec examples/slugify/spec.md --dir examples/slugify
# sh leaves the ~ in PREFIX=~/.local as it is, so it is expanded here.
BINDIR = $(DESTDIR)$(if $(filter ~ ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))/bin

.PHONY: run test build guest manifest image boot bench overload cluster race fuzz lint install dist dist-image clean

run: build
	@exec bin/summarizer demo $(if $(PORT),--port $(PORT))

test:
	$(GO) test -count 1 -parallel 3 -timeout 30m ./...

build: guest
	$(BUILD) -ldflags='-s -w' -o bin/summarizer ./cmd/summarizer

# -E starts the guest in agent/loader. GOAMD64 is pinned because the emulated CPU has only those instructions.
guest:
	GOOS=linux GOARCH=amd64 GOAMD64=v1 $(BUILD) -ldflags='-s -w -E nanos_entry' -o bin/summarizer-agent ./cmd/summarizer-agent

manifest:
	$(SUMMARIZER) manifest generate
	cp agent.yaml agent/generated/
	$(SUMMARIZER) manifest openapi agent.yaml > agent/generated/openapi.json
	$(SUMMARIZER) manifest generate $(SLUGIFY)

image: build
	bin/summarizer image

boot: image
	@exec bin/summarizer boot $(if $(PORT),--port $(PORT))

bench:
	$(GO) test -run '^$$' -bench . -benchmem -p 1 ./core/... ./agent ./cmd/summarizer ./internal/transcript
	$(GO) test -run '^$$' -bench Start -benchtime $(or $(RUNS),15)x -timeout 1h ./e2e

overload:
	REQUIRE_TOOLS=1 $(GO) test -run Overload -v -count 1 -timeout 40m ./e2e -full

race:
	$(GO) test -race -count 1 ./agent/server/... ./internal/proxy ./boot ./cmd/summarizer

# Go fuzzes one target at a time. Each line of the list is a file and a target in it.
fuzz:
	grep -r -o --include '*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(or $(FUZZTIME),3s) -fuzzminimizetime 20x "$$(dirname $$file)" || exit 1; \
	done

cluster:
	REQUIRE_TOOLS=1 $(GO) test -run Cluster -v -count 1 -timeout 20m ./e2e -full

lint:
	@files="$$(gofmt -l .)" && test -z "$$files" || { echo "gofmt does not accept these files: $$files"; exit 1; }
	$(GO) vet ./...
	$(GO) run $(STATICCHECK) ./...
	$(SUMMARIZER) manifest generate --check
	cmp agent.yaml agent/generated/agent.yaml
	$(SUMMARIZER) manifest openapi agent.yaml | cmp - agent/generated/openapi.json
	$(SUMMARIZER) manifest generate $(SLUGIFY) --check

install: build
	install -d "$(BINDIR)"
	install bin/summarizer bin/summarizer-agent "$(BINDIR)"

dist: $(PLATFORMS:%=dist-%)

# The archives get an image of their own, since the one in dist/ may have been built with other settings.
# Nanos is under the Apache License. So is cobra, whose copy of the text is at hand wherever this builds.
dist-image: guest
	rm -rf bin/image
	$(SUMMARIZER) image --agent bin/summarizer-agent --out bin/image/summarizer.img
	cp docs/deploy/NOTICE bin/image/
	cat "$$($(GO) list -m -f '{{.Dir}}' github.com/spf13/cobra)/LICENSE.txt" > bin/image/LICENSE-APACHE-2.0

dist-%: NAME = summarizer-$(VERSION)-$*
dist-%: guest $(if $(OPS),dist-image)
	rm -rf $(DIST)/$(NAME) && mkdir -p $(DIST)/$(NAME)
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -ldflags='-s -w' -o $(DIST)/$(NAME)/summarizer ./cmd/summarizer
	cp -R bin/summarizer-agent agent.yaml config.json README.md docs $(DIST)/$(NAME)
	$(if $(OPS),cp -R bin/image $(DIST)/$(NAME)/dist,@echo "ops is not installed, so this archive has no image")
	tar -czf $(DIST)/$(NAME).tar.gz -C $(DIST) $(NAME)
	rm -r $(DIST)/$(NAME)

clean:
	rm -rf bin dist

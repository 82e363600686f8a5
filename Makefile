PREFIX ?= /usr/local
DIST ?= dist
GO ?= go
VERSION = $(shell sed -n 's/^version: //p' agent.yaml)
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

BUILD := CGO_ENABLED=0 $(GO) build -trimpath

.PHONY: run test build guest manifest image boot bench overload lint install dist clean

run: build
	@exec bin/summarizer demo $(if $(PORT),--port $(PORT))

test:
	$(GO) test -count 1 -timeout 30m ./...

build: guest
	$(BUILD) -ldflags='-s -w' -o bin/summarizer ./cmd/summarizer

# -E starts the guest in its loader: see cmd/summarizer-agent/entry_linux_amd64.s.
guest:
	GOOS=linux GOARCH=amd64 $(BUILD) -ldflags='-s -w -E nanos_entry' -o bin/summarizer-agent ./cmd/summarizer-agent

manifest:
	$(GO) run ./internal/generate
	$(GO) run ./cmd/summarizer manifest generate

image: build
	bin/summarizer image

boot: image
	@exec bin/summarizer boot $(if $(PORT),--port $(PORT))

bench:
	$(GO) test -run '^$$' -bench . -benchmem -p 1 ./core/... ./agent
	$(GO) test -run '^$$' -bench Start -benchtime $(or $(RUNS),15)x -timeout 1h ./e2e

overload:
	REQUIRE_TOOLS=1 $(GO) test -run Overload -v -count 1 -timeout 20m ./e2e -full

lint:
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	$(GO) vet ./...
	$(GO) run $(STATICCHECK) ./...
	$(GO) run ./internal/generate -check
	$(GO) run ./cmd/summarizer manifest generate --check

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/summarizer bin/summarizer-agent "$(DESTDIR)$(PREFIX)/bin"

dist: $(PLATFORMS:%=dist-%)

dist-%: NAME = summarizer-$(VERSION)-$*
dist-%: guest
	rm -rf $(DIST)/$(NAME) && mkdir -p $(DIST)/$(NAME)
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -ldflags='-s -w' -o $(DIST)/$(NAME)/summarizer ./cmd/summarizer
	cp -R bin/summarizer-agent agent.yaml config.json README.md docs $(DIST)/$(NAME)
	tar -czf $(DIST)/$(NAME).tar.gz -C $(DIST) $(NAME)
	rm -r $(DIST)/$(NAME)

clean:
	rm -rf bin dist

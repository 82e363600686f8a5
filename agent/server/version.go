package server

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/valyala/fasthttp"
)

// manifestPath is where an agent serves its manifest, if it does.
const manifestPath = "/agent.yaml"

// A build says exactly which program is running.
type build struct{ name, version, commit, goVersion string }

// build is worked out when it is asked for, so that it costs nothing at boot.
func (a *Agent) build() build {
	const unknown = "unknown"
	b := build{a.Name, unknown, unknown, runtime.Version()}
	for _, file := range a.Files {
		// A generated manifest has its version on a line of its own, so no YAML parser is needed.
		if _, rest, found := bytes.Cut(file.Body, []byte("\nversion: ")); found && file.Path == manifestPath {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			b.version = strings.Trim(string(line), "\"' \r")
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				b.commit = setting.Value
			case setting.Key == "vcs.modified" && setting.Value == "true":
				b.commit += "-modified"
			}
		}
	}
	return b
}

func (s *server) serveVersion(ctx *fasthttp.RequestCtx) error {
	b := s.agent.build()
	ctx.Success(typeJSON, Answer{Members: func(w *Writer) {
		w.String("name", b.name)
		w.String("version", b.version)
		w.String("commit", b.commit)
		w.String("go", b.goVersion)
	}}.JSON())
	return nil
}

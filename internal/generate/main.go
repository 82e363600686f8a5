// Generate writes the files that the guest embeds, from agent/spec.md. It does not import the
// agent, so it runs even when those files are missing. With -check it only compares.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"

	"github.com/unikernel-fabric/summarizer/manifest"
)

func main() {
	check := flag.Bool("check", false, "fail if a file is stale, and write nothing")
	flag.Parse()
	if err := run(*check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(check bool) error {
	const specFile = "agent/spec.md"
	spec, err := os.ReadFile(specFile)
	if err != nil {
		return err
	}
	m, err := manifest.FromSpec(specFile, spec)
	if err != nil {
		return err
	}
	for file, render := range map[string]func() ([]byte, error){
		"agent/generated/agent.yaml":   m.YAML,
		"agent/generated/openapi.json": m.OpenAPI,
	} {
		want, err := render()
		if err != nil {
			return err
		}
		if got, _ := os.ReadFile(file); bytes.Equal(got, want) {
			continue
		}
		if check {
			return fmt.Errorf("%s is stale: run make manifest", file)
		}
		if err := os.WriteFile(file, want, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Package scaffold writes a new agent that works, for its author to change.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"text/template"

	"github.com/unikernel-fabric/summarizer/internal/files/generated"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const module = "github.com/unikernel-fabric/summarizer"

//go:embed *.tmpl
var templates embed.FS

// A project is what the templates are filled with.
type project struct{ Name, Module, Version, Source string }

// Write makes the folder dir, with an agent that is named after it. The agent is built against the clone
// at source, or against this program's own version if source is empty. A failure leaves no folder.
func Write(ctx context.Context, dir, source string, progress io.Writer) (err error) {
	p := project{Name: filepath.Base(dir), Module: module}
	if p.Version, p.Source, err = findModule(source); err != nil {
		return err
	}
	files := map[string][]byte{".gitignore": []byte("/dist/\n/" + p.Name + "\n")}
	for _, t := range template.Must(template.ParseFS(templates, "*.tmpl")).Templates() {
		var text bytes.Buffer
		if err := t.Execute(&text, p); err != nil {
			return err
		}
		files[strings.TrimSuffix(t.Name(), ".tmpl")] = text.Bytes()
	}
	m, err := manifest.FromSpec("spec.md", files["spec.md"])
	if err != nil || m.Name != p.Name {
		return fmt.Errorf("%q cannot name an agent: use up to 63 lower-case letters, digits, hyphens and underscores, starting with a letter", p.Name)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := fill(ctx, dir, files, m, progress); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

// findModule returns the version to require, and the folder that replaces it if there is one.
func findModule(source string) (version, folder string, err error) {
	if source == "" {
		// Only a program that the go command downloaded has a checksum. Any other version is unknown outside its clone.
		if build, ok := debug.ReadBuildInfo(); ok && build.Main.Sum != "" {
			return build.Main.Version, "", nil
		}
		return "", "", errors.New("this command was built from a clone, and is no published version: name the clone with --source")
	}
	if text, _ := os.ReadFile(filepath.Join(source, "go.mod")); !bytes.Contains(text, []byte("module "+module)) {
		return "", "", fmt.Errorf("%s is no clone of %s, since it lacks that module's go.mod", source, module)
	}
	folder, err = filepath.Abs(source)
	return "v0.0.0", folder, err
}

// fill writes the files, those that are generated from the spec, and go.sum.
func fill(ctx context.Context, dir string, files map[string][]byte, m *manifest.Manifest, progress io.Writer) error {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
			return err
		}
	}
	derived, err := generated.Files(m, dir, filepath.Join(dir, "agent.go"))
	for _, file := range derived {
		err = errors.Join(err, file.Write())
	}
	if err != nil {
		return err
	}
	// Unlike `go mod tidy`, this fetches only the modules that the agent and its tests link.
	fmt.Fprintln(progress, "finding the modules that the agent needs, and downloading any that are missing")
	list := exec.CommandContext(ctx, "go", "list", "-mod=mod", "-deps", "-test", ".")
	list.Dir, list.Stderr = dir, progress
	if err := list.Run(); err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	return nil
}

// Package generated writes the files that are made from an agent's spec, and checks that they are up to date.
package generated

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// A File is a path, and the contents that the spec gives it.
type File struct {
	Path string
	text []byte
}

// Files returns agent.yaml and config.json in dir, and the Go file unless goPath is empty. It writes nothing.
func Files(m *manifest.Manifest, dir, goPath string) ([]File, error) {
	manifestText, manifestErr := m.YAML()
	configText, configErr := m.OpsConfig()
	files := []File{{filepath.Join(dir, "agent.yaml"), manifestText}, {filepath.Join(dir, "config.json"), configText}}
	if err := cmp.Or(manifestErr, configErr); err != nil || goPath == "" {
		return files, err
	}
	if filepath.Ext(goPath) != ".go" {
		return nil, fmt.Errorf("%s is not the name of a Go file: it must end in .go", goPath)
	}
	if existing, _ := read(goPath); len(existing) > 0 && !bytes.HasPrefix(existing, []byte(manifest.GoHeader)) {
		return nil, fmt.Errorf("%s was not generated, so it is not replaced: name another file", goPath)
	}
	code, err := m.Go(packageName(goPath, dir))
	return append(files, File{goPath, code}), err
}

// GoFileIn returns the Go file of a folder that was generated from a spec, or "".
func GoFileIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".go" {
			if code, _ := read(path); bytes.HasPrefix(code, []byte(manifest.GoHeader)) {
				return path
			}
		}
	}
	return ""
}

// packageName returns the package of the other Go files in the file's folder. If there are none,
// it is main in the agent's own folder, and elsewhere the folder's name.
func packageName(goPath, agentDir string) string {
	folder, _ := filepath.Abs(filepath.Dir(goPath))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		isBuilt, _ := build.Default.MatchFile(folder, entry.Name())
		if !isBuilt || entry.Name() == filepath.Base(goPath) || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, entry.Name()), nil, parser.PackageClauseOnly); err == nil {
			return file.Name.Name
		}
	}
	if agentDir, _ := filepath.Abs(agentDir); agentDir == folder || !token.IsIdentifier(filepath.Base(folder)) {
		return "main"
	}
	return filepath.Base(folder)
}

// Write replaces the file, and makes its folder if that is missing.
func (f File) Write() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(f.Path, f.text, 0o644)
}

// Check returns an error if the file is missing or stale. It writes a stale file's differences to out.
func (f File) Check(out io.Writer) error {
	existing, err := read(f.Path)
	if err != nil || bytes.Equal(existing, f.text) {
		return err
	}
	out.Write(diff.Diff(f.Path, existing, f.Path+" (from the spec)", f.text))
	return fmt.Errorf("%s is stale: generate it again without --check", f.Path)
}

// read returns a file without the byte order mark and the CRLF line ends that an editor or git may have given it.
func read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n")), err
}

// CheckFolder returns an error if the folder has a spec.md that says something else than what was generated from it.
// It goes by contents, since a checkout gives files their times in any order.
func CheckFolder(dir string) error {
	spec := filepath.Join(dir, "spec.md")
	text, err := os.ReadFile(spec)
	if err != nil {
		return nil // The agent keeps its spec elsewhere, or has none.
	}
	m, err := manifest.FromSpec(spec, text)
	if err != nil {
		return err
	}
	goPath := GoFileIn(dir)
	files, err := Files(m, dir, goPath)
	if err != nil {
		return err
	}
	// The Go file holds the whole manifest. Without one, agent.yaml is what can be checked.
	judged := files[0]
	if goPath != "" {
		judged = files[len(files)-1]
	}
	if err := judged.Check(io.Discard); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is newer than %s: generate the files again, with `go generate` or `summarizer manifest generate`", spec, judged.Path)
	}
	return nil
}

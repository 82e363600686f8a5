package imagefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadNotes(t *testing.T) {
	built := Notes{TokenHashes: "aa,bb"}
	const plain = "manifest_version: 1\n"
	withToken := plain + built.Comments()
	sumOf := func(text string) string { return ChecksumLine("a.yaml", []byte(text)) }
	for name, tc := range map[string]struct {
		files   map[string]string
		want    Notes
		wantErr string
	}{
		"notes":                   {files: map[string]string{"a.yaml": withToken, "a.sha256": sumOf(withToken)}, want: built},
		"no notes":                {files: map[string]string{"a.yaml": plain, "a.sha256": sumOf(plain)}},
		"no checksums":            {files: map[string]string{"a.yaml": withToken}, want: built},
		"built with no manifest":  {want: Notes{DHCP: true}},
		"other YAML of that name": {files: map[string]string{"a.yaml": "colour: red\n"}, want: Notes{DHCP: true}},
		"manifest lost":           {files: map[string]string{"a.sha256": sumOf(withToken)}, wantErr: "a.yaml: no such file"},
		"manifest cut short":      {files: map[string]string{"a.yaml": plain, "a.sha256": sumOf(withToken)}, wantErr: "a.yaml is damaged"},
		"manifest unreadable":     {files: map[string]string{"a.yaml/file": ""}, wantErr: "a.yaml: is a directory"},
	} {
		dir := t.TempDir()
		for file, text := range tc.files {
			path := filepath.Join(dir, file)
			os.MkdirAll(filepath.Dir(path), 0o755)
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got, err := ReadNotes(filepath.Join(dir, "a.img"))
		if got != tc.want || (err == nil) != (tc.wantErr == "") || err != nil && !strings.Contains(err.Error(), tc.wantErr) {
			t.Errorf("%s: got %+v and %v, want %+v and %q", name, got, err, tc.want, tc.wantErr)
		}
	}
}

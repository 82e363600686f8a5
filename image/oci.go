package image

import (
	"bytes"
	"debug/buildinfo"
	_ "embed"
	"slices"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/ocilayout"
)

//go:embed NOTICE
var notice []byte

// writeLayout writes the files of a guest that uses DHCP as the OCI layout that the options name.
func writeLayout(o Options, g guest, files imagefile.Files, settings Settings) error {
	var env []string
	for name, value := range settings.environment(o.Manifest) {
		env = append(env, name+"="+value)
	}
	slices.Sort(env)
	return ocilayout.Write(o.OCI, ocilayout.Image{Files: files, Program: g.program, Notice: notice, Arch: g.arch, Agent: o.Manifest, Env: env, Revision: g.revision()})
}

// revision returns the commit that the program was built from, or "unknown" as /version does.
func (g guest) revision() string {
	if info, err := buildinfo.Read(bytes.NewReader(g.program)); err == nil {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return "unknown"
}

package manifest

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"
)

// A NomadTask is what a job needs besides the manifest.
type NomadTask struct {
	Image       string // its path on the Nomad clients
	Count       int
	MachineType string
	// Args returns QEMU's arguments for a guest reached at the host's addr. They attach the drive image0.
	Args func(addr string) []string
}

//go:embed job.nomad.tmpl
var jobTemplate string

const (
	// qemuOverheadMiB is what QEMU needs besides the guest's memory, most of it for translated code.
	// Nomad's limit is on the whole process.
	qemuOverheadMiB = 256
	mhzPerVCPU      = 500
)

// NomadJob returns a job in HCL for Nomad's qemu driver.
func (m *Manifest) NomadJob(task NomadTask) (string, error) {
	// The driver puts the path in an option list unescaped, and Nomad expands it twice.
	if strings.Contains(task.Image, ",") || strings.Contains(task.Image, "${") || strings.Contains(task.Image, "%{") ||
		strings.ContainsFunc(task.Image, unicode.IsControl) || !utf8.ValidString(task.Image) {
		return "", fmt.Errorf("the image path %q has a comma, ${, %%{ or a control character, which Nomad cannot pass to QEMU", task.Image)
	}
	job, err := template.New("job").Funcs(template.FuncMap{"quote": quoteHCL}).Parse(jobTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = job.Execute(&text, struct {
		*Manifest
		NomadTask
		Service        string
		ArgLines       []string
		MHz, MemoryMiB int
	}{
		m, task, strings.ReplaceAll(m.Name, "_", "-"),
		argLines(task.Args("${NOMAD_IP_http}:${NOMAD_HOST_PORT_http}")),
		m.Resources.VCPU * mhzPerVCPU, m.Resources.MemoryMiB + qemuOverheadMiB,
	})
	return text.String(), err
}

// argLines puts each flag on a line with its value.
func argLines(args []string) (lines []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") || lines == nil {
			lines = append(lines, quoteHCL(arg)+",")
		} else {
			lines[len(lines)-1] += " " + quoteHCL(arg) + ","
		}
	}
	return lines
}

func quoteHCL(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

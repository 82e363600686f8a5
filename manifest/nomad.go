package manifest

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

const (
	// nomadAddr stands in QEMU's arguments for the address where Nomad wants a copy of the agent to answer.
	nomadAddr = "${NOMAD_IP_http}:${NOMAD_HOST_PORT_http}"
	// mhzPerVCPU is the share of a node's CPU that Nomad reserves. A guest may use more when the node has more free.
	mhzPerVCPU = 500
)

//go:embed nomad.tmpl
var nomadTemplate string

// A NomadTask is what a job needs besides the manifest.
type NomadTask struct {
	Image       string // the image's path on the Nomad clients
	Count       int
	MachineType string
	// Args returns QEMU's arguments for a guest reached at the host's addr. They attach the drive image0.
	Args func(addr string) []string

	// KVMArgs returns the same flags as Args, with the values that KVM needs.
	KVMArgs   func(addr string) []string
	ARM64     bool            // The image is for arm64, and not for x86-64.
	Downloads []NomadDownload // none if the clients already have the image
}

// A NomadDownload is a file that a Nomad client fetches and checks before it starts the agent.
type NomadDownload struct{ URL, SHA256, Path string }

// NomadJob returns a job in HCL for Nomad's qemu driver, on a machine of the caller's own.
// For the machine that `summarizer boot` uses, call boot.NomadJob.
func (m *Manifest) NomadJob(task NomadTask) (string, error) {
	// The driver puts the path in an option list unescaped, and Nomad expands it twice.
	if strings.Contains(task.Image, ",") || !isNomadLiteral(task.Image) {
		return "", fmt.Errorf("the image path %q has a comma, ${, %%{ or a control character, which Nomad cannot pass to QEMU", task.Image)
	}
	for _, download := range task.Downloads {
		if !isNomadLiteral(download.URL) {
			return "", fmt.Errorf("the URL %q has ${, %%{ or a control character, which Nomad would not keep", download.URL)
		}
	}
	args, kvmArgs := task.Args(nomadAddr), task.KVMArgs(nomadAddr)
	if len(kvmArgs) != len(args) {
		return "", fmt.Errorf("KVMArgs gives %d arguments, want the %d of Args", len(kvmArgs), len(args))
	}
	job, err := template.New("job").Funcs(template.FuncMap{"quote": quoteHCL}).Parse(nomadTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = job.Execute(&text, struct {
		*Manifest
		NomadTask
		Service      string
		IsStateless  bool
		ArgLines     []string
		MHz, HostMiB int
	}{
		Manifest: m, NomadTask: task,
		Service:     m.serviceName(),
		IsStateless: slices.Contains(m.Capabilities, "stateless"),
		ArgLines:    nomadArgLines(args, kvmArgs),
		MHz:         m.Resources.VCPU * mhzPerVCPU,
		HostMiB:     capacity.For(m.Resources.MemoryMiB).HostMiB,
	})
	return text.String(), err
}

// nomadArgLines returns QEMU's arguments in HCL, with each flag and its value on one line.
func nomadArgLines(args, kvmArgs []string) (lines []string) {
	for i, arg := range args {
		value := quoteHCL(arg)
		if kvmArgs[i] != arg {
			value = fmt.Sprintf(`var.accelerator == "tcg" ? %s : %s`, value, quoteHCL(kvmArgs[i]))
		}
		if strings.HasPrefix(arg, "-") || lines == nil {
			lines = append(lines, value+",")
		} else {
			lines[len(lines)-1] += " " + value + ","
		}
	}
	return lines
}

// isNomadLiteral reports whether Nomad would leave text as it is.
func isNomadLiteral(text string) bool {
	return !strings.Contains(text, "${") && !strings.Contains(text, "%{") &&
		!strings.ContainsFunc(text, unicode.IsControl) && utf8.ValidString(text)
}

func quoteHCL(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

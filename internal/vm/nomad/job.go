// Package nomad writes the job that runs an image under Nomad's qemu driver.
package nomad

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

// HostAddr stands in QEMU's arguments for the address where Nomad wants a copy to answer.
const HostAddr = "${NOMAD_IP_http}:${NOMAD_HOST_PORT_http}"

// mhzPerVCPU is the share of a node's CPU that Nomad reserves. A guest may use more when there is more.
const mhzPerVCPU = 500

//go:embed job.nomad.tmpl
var jobTemplate string

// A Job runs copies of one image.
type Job struct {
	Name, Version, ReadyPath string
	VCPU, MemoryMiB          int

	Image       string     // its path on the Nomad clients
	Downloads   []Download // the files that the clients fetch, if they do not have the image
	Count       int
	Arch        arch.Arch
	MachineType string
	Args        []string // for QEMU; they forward HostAddr, and attach the drive image0
	KVMArgs     []string // the same flags with the values that KVM needs, or nil if Args suit KVM too
}

// A Download is a file that a client fetches and checks before it starts a copy.
type Download struct{ URL, SHA256, Path string }

// HCL returns the text of the job file.
func (j Job) HCL() (string, error) {
	// The driver puts the path in an option list unescaped, and Nomad expands it twice.
	if strings.Contains(j.Image, ",") || !isLiteral(j.Image) {
		return "", fmt.Errorf("the image path %q has a comma, ${, %%{ or a control character, which Nomad cannot pass to QEMU", j.Image)
	}
	for _, download := range j.Downloads {
		if !isLiteral(download.URL) {
			return "", fmt.Errorf("the URL %q has ${, %%{ or a control character, which Nomad would not keep", download.URL)
		}
	}
	job, err := template.New("job").Funcs(template.FuncMap{"quote": quote}).Parse(jobTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = job.Execute(&text, j)
	return text.String(), err
}

// Service returns the name of the job's service, in which Nomad allows no underscore.
func (j Job) Service() string { return strings.ReplaceAll(j.Name, "_", "-") }

// Emulator returns the name by which Nomad's driver knows the job's QEMU.
func (j Job) Emulator() string {
	return strings.TrimPrefix(qemu.BoardFor(j.Arch).Emulator.Program, "qemu-system-")
}

// MHz returns the CPU to reserve.
func (j Job) MHz() int { return j.VCPU * mhzPerVCPU }

// HostMiB returns the memory to reserve. Nomad's limit is on the whole QEMU process.
func (j Job) HostMiB() int { return capacity.For(j.MemoryMiB).HostMiB }

// ArgLines returns QEMU's arguments in HCL, with each flag and its value on one line.
func (j Job) ArgLines() (lines []string) {
	for i, arg := range j.Args {
		value := quote(arg)
		if j.KVMArgs != nil && j.KVMArgs[i] != arg {
			value = fmt.Sprintf(`var.accelerator == "tcg" ? %s : %s`, value, quote(j.KVMArgs[i]))
		}
		if strings.HasPrefix(arg, "-") || lines == nil {
			lines = append(lines, value+",")
		} else {
			lines[len(lines)-1] += " " + value + ","
		}
	}
	return lines
}

// isLiteral reports whether Nomad would leave text as it is.
func isLiteral(text string) bool {
	return !strings.Contains(text, "${") && !strings.Contains(text, "%{") &&
		!strings.ContainsFunc(text, unicode.IsControl) && utf8.ValidString(text)
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

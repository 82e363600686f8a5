package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// NanosVersion is the release of the kernel that images are built with.
const NanosVersion = "0.1.55"

// opsConfig is the part of ops' config.json that a manifest decides.
type opsConfig struct {
	NanosVersion        string
	Env                 map[string]string
	ManifestPassthrough kernelOptions
	RunConfig           opsRunConfig
}

type kernelOptions struct {
	// A read-only root lets any number of VMs share one image.
	ReadOnlyRoot string `json:"readonly_rootfs"`
}

type opsRunConfig struct {
	CPUs   int
	Memory string
	Ports  []string
}

// Environment returns the variables that the manifest gives its guest.
func (m *Manifest) Environment() map[string]string {
	return map[string]string{"ADDR": fmt.Sprint("0.0.0.0:", m.Runtime.Port), "GOMEMLIMIT": fmt.Sprint(capacity.For(m.Resources.MemoryMiB).HeapMiB, "MiB")}
}

// OpsConfig returns the text of config.json.
func (m *Manifest) OpsConfig() ([]byte, error) {
	port := strconv.Itoa(m.Runtime.Port)
	return indentedJSON(opsConfig{
		NanosVersion:        NanosVersion,
		Env:                 m.Environment(),
		ManifestPassthrough: kernelOptions{ReadOnlyRoot: "true"},
		RunConfig:           opsRunConfig{m.Resources.VCPU, fmt.Sprintf("%dM", m.Resources.MemoryMiB), []string{port}},
	})
}

func indentedJSON[T any](document T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return text.Bytes(), err
}

package manifest

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"github.com/google/go-containerregistry/pkg/name"
)

//go:embed kubernetes.tmpl
var kubernetesTemplate string

// Kubernetes returns the KubeVirt objects and the Service that run count copies of the image at a registry's reference.
func (m *Manifest) Kubernetes(image string, count int) (string, error) {
	if _, err := name.ParseReference(image); err != nil {
		return "", fmt.Errorf("%.200q is no reference to an image, such as registry.example.com/agents/%s:1.0.0", image, m.Name)
	}
	// YAML reads every escape that Go writes for a string of valid UTF-8.
	objects, err := template.New("objects").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(kubernetesTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = objects.Execute(&text, struct {
		*Manifest
		Service, Image string
		Count          int
		// StartSeconds allows for libvirt and the BIOS, and for a node that takes ten times the manifest's time to boot.
		StartSeconds int
	}{m, m.serviceName(), image, count, 30 + m.Resources.BootTimeoutMS/100})
	return text.String(), err
}

// serviceName returns the agent's name as a label of DNS, which has no underscore.
func (m *Manifest) serviceName() string { return strings.ReplaceAll(m.Name, "_", "-") }

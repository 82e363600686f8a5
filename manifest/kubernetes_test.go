package manifest_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestKubernetesKeepsTextAsText(t *testing.T) {
	m := parse(t, valid+"runtime: {port: 81, ready: /up}\n")
	m.Name, m.Description = "no_1", "a: \"b\"\n---\n{{c}} \x00\x7f\u2028 é 😀"
	text, err := m.Kubernetes("registry.example.com:5000/a@sha256:"+strings.Repeat("0", 64), 3)
	var got struct {
		Metadata struct {
			Name        string
			Annotations map[string]string
		}
		Spec struct{ Replicas int }
	}
	if err != nil || yaml.NewDecoder(strings.NewReader(text)).Decode(&got) != nil {
		t.Fatalf("error %v:\n%s", err, text)
	}
	if got.Metadata.Name != "no-1" || got.Metadata.Annotations["kubernetes.io/description"] != m.Description || got.Spec.Replicas != 3 || !strings.Contains(text, `{path: "/up", port: 81}`) {
		t.Errorf("got %+v from:\n%s", got, text)
	}
	if _, err := m.Kubernetes("a\nkind: Secret", 1); err == nil {
		t.Error("two lines pass for a reference")
	}
}

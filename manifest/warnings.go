package manifest

import (
	"fmt"
	"regexp"
	"slices"
)

// knownCapabilities are the capabilities that have a meaning in this project. A manifest may have others.
var knownCapabilities = []string{"stateless", "streaming"}

// curlyChoice matches a line of agent.yaml whose default, or one of whose choices, starts with a curly quote.
var curlyChoice = regexp.MustCompile(`(?m)^ *((?:default: |enum: \[(?:.*, )?)[` + curlyQuotes + `].*)`)

// Warnings names the values that are valid but probably mistaken.
func (m *Manifest) Warnings() (warnings []string) {
	for i, capability := range m.Capabilities {
		// "stateful" is spelt much like "stateless", but it is no slip.
		if meant := nearest(capability, knownCapabilities); meant != "" && !slices.Contains(knownCapabilities, capability) && capability != "stateful" {
			warnings = append(warnings, fmt.Sprintf("capabilities[%d]: %s is not a known capability; did you mean %q?", i, quote(capability), meant))
		}
	}
	// A manifest that cannot be written out has no lines to search.
	text, _ := m.YAML()
	for _, match := range curlyChoice.FindAllSubmatch(text, -1) {
		warnings = append(warnings, fmt.Sprintf(`%s has a curly quote, which becomes part of the value: type " in its place`, quote(string(match[1]))))
	}
	// No small agent is outside these ranges, and the usual values in other units are.
	for _, resource := range []struct {
		key, unit          string
		value, least, most int
	}{
		{"vcpu", "whole CPUs, not millicores or MHz", m.Resources.VCPU, 1, 96},
		{"memory_mib", "MiB, not bytes or KiB", m.Resources.MemoryMiB, 1, 65_535},
		{"boot_timeout_ms", "milliseconds", m.Resources.BootTimeoutMS, 61, 300_000},
	} {
		if resource.value < resource.least || resource.value > resource.most {
			warnings = append(warnings, fmt.Sprintf("resources.%s: %d looks like another unit: it counts %s", resource.key, resource.value, resource.unit))
		}
	}
	return warnings
}

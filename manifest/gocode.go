package manifest

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/unikernel-fabric/summarizer/manifest/internal/gogen"
)

// GoHeader is the first line of the file that [Manifest.Go] writes. Go's tools know a generated file by it.
const GoHeader = gogen.Header

// Go returns the Go side of the manifest, as a file of the named package. The file has a request and
// a response type for each operation, a variable for each declared error, and NewAgent, which takes
// one function for each operation and returns an agent of package agent/server.
func (m *Manifest) Go(packageName string) ([]byte, error) {
	manifestText, manifestErr := m.YAML()
	openAPIText, openAPIErr := m.OpenAPI()
	// A default of the wrong type would fail every request that relies on it.
	_, unfit := Validate("agent.yaml", manifestText)
	if err := cmp.Or(manifestErr, openAPIErr, unfit, m.checkServable()); err != nil {
		return nil, err
	}
	agent := gogen.Agent{
		Name: m.Name, Health: m.Runtime.Health, Ready: m.Runtime.Ready, Port: m.Runtime.Port, Timeout: m.Runtime.Timeout(),
		Manifest: manifestText, OpenAPI: openAPIText,
	}
	for i, op := range m.AllOperations() {
		_, takesText := op.textInput()
		operation := gogen.Operation{
			Name: op.Name, Description: op.Description, Path: op.Path, TakesText: i == 0 && takesText, Streams: m.streams(op),
			Inputs: objectOf(op.Inputs).forGo(input).Fields, Outputs: objectOf(op.Outputs).forGo(output).Fields,
		}
		for _, declared := range op.Errors {
			operation.Errors = append(operation.Errors, gogen.Error(declared))
		}
		for _, event := range op.Events {
			operation.Events = append(operation.Events, gogen.Event{Name: event.Name, Description: event.Description, Fields: event.object().forGo(output).Fields})
		}
		agent.Operations = append(agent.Operations, operation)
	}
	return gogen.File(packageName, agent)
}

func (f *Field) forGo(dir direction) *gogen.Field {
	if f == nil {
		return nil
	}
	field := &gogen.Field{
		Name: f.Name, Type: f.Type, Description: f.Description, Required: f.isRequired(dir), Default: f.Default, Enum: f.Enum,
		Minimum: f.Minimum, Maximum: f.Maximum, MaxLength: f.MaxLength, MaxItems: f.MaxItems, Items: f.Items.forGo(dir), Values: f.Values.forGo(dir),
	}
	for _, member := range f.Fields {
		field.Fields = append(field.Fields, *member.forGo(dir))
	}
	return field
}

// checkServable refuses a valid manifest that package agent/server could not serve as written.
func (m *Manifest) checkServable() error {
	paths := []string{m.Runtime.Health, m.Runtime.Ready}
	for _, probe := range paths {
		if slices.Contains([]string{"/agent.yaml", "/openapi.json", "/metrics", "/version"}, probe) {
			return fmt.Errorf("runtime: the server has its own route at %s: choose another path", probe)
		}
	}
	for _, op := range m.AllOperations() {
		paths = append(paths, op.Path)
		if f := fieldNamed(op.Outputs, gogen.WarningOutput); f != nil && (f.Type != "string" || f.isRequired(output)) {
			return fmt.Errorf("%s: the server adds to the output %q, so it must be a string with required: false", op.Name, gogen.WarningOutput)
		}
	}
	for _, route := range paths {
		if clean := path.Clean(route); route != clean && (route != clean+"/" || clean == "/") {
			return fmt.Errorf("no request can reach the path %s, since the server would read it as %s", route, clean)
		}
	}
	return nil
}

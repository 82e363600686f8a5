// Package postpone keeps the initialisers of the YAML library out of the guest's boot.
//
// That library compiles several regular expressions as the program starts. Under emulation this is
// the costliest step of all, and only compose needs it. Go has no way to ask for a late initialiser,
// so this package uses the record that the compiler keeps of each package's. It marks those records
// as done before the runtime gets to them, and runs them itself when [Run] is first called.
//
// The runtime initialises packages in the order of their import paths, as far as their imports
// allow. This one imports next to nothing, so it comes before all those below. If a release of Go
// changes either fact, TestGuestInitialisers fails.
package postpone

import (
	"sync"
	"unsafe"
)

// An initTask is the runtime's record of a package's initialisers. That many functions follow it in memory.
type initTask struct{ state, functions uint32 }

// stateDone is the state of a task that the runtime will not run.
const stateDone = 2

// tasks returns the postponed packages' records, each after those that it imports.
// Nothing else in the guest may use these packages' variables before [Run].
func tasks() [4]*initTask {
	return [...]*initTask{&libyaml, &yamlPlugins, &yamlAliases, &yaml}
}

//go:linkname libyaml go.yaml.in/yaml/v4/internal/libyaml..inittask
var libyaml initTask

//go:linkname yamlPlugins go.yaml.in/yaml/v4/internal/plugin..inittask
var yamlPlugins initTask

//go:linkname yamlAliases go.yaml.in/yaml/v4/plugin/aliasdata..inittask
var yamlAliases initTask

//go:linkname yaml go.yaml.in/yaml/v4..inittask
var yaml initTask

func init() {
	for _, task := range tasks() {
		task.state = stateDone
	}
}

var once sync.Once

// Run runs the postponed initialisers, unless that has been done.
func Run() {
	once.Do(func() {
		for _, task := range tasks() {
			code := unsafe.Slice((*uintptr)(unsafe.Add(unsafe.Pointer(task), unsafe.Sizeof(*task))), task.functions)
			for i := range code {
				// A func value is a pointer to the address of its code.
				pointer := &code[i]
				initialiser := *(*func())(unsafe.Pointer(&pointer))
				initialiser()
			}
		}
	})
}

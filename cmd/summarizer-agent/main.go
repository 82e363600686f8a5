// Summarizer-agent is the program in the unikernel. It also runs as an ordinary process.
package main

import (
	"github.com/unikernel-fabric/summarizer/agent"
	_ "github.com/unikernel-fabric/summarizer/agent/loader"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/cmd/summarizer-agent/internal/postpone"
)

func main() {
	summarizer := agent.Table()
	// Only the main operation is on the way to the first answer. The others may need what was postponed.
	others := summarizer.Operations[1:]
	for i, op := range others {
		others[i].Run = func(r *server.Request) (server.Answer, error) {
			postpone.Run()
			return op.Run(r)
		}
	}
	summarizer.Main()
}

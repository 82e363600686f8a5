// Summarizer-agent is the program in the unikernel. It also runs as an ordinary process.
package main

import (
	"github.com/unikernel-fabric/summarizer/agent"
	_ "github.com/unikernel-fabric/summarizer/agent/loader"
)

func main() { agent.Table().Main() }

// Summarizer-agent is the program in the unikernel. It also runs as an ordinary process.
package main

import "github.com/unikernel-fabric/summarizer/agent"

func main() { agent.Table().Main() }

// Summarizer-agent is the program in the unikernel. It serves on ADDR until SIGTERM,
// which is also how the power button reaches it.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/unikernel-fabric/summarizer/agent"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if err := agent.ListenAndServe(ctx, cmp.Or(os.Getenv("ADDR"), agent.DefaultAddr), os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "summarizer-agent:", err)
		os.Exit(1)
	}
}

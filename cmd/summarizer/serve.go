package main

import (
	"cmp"
	"context"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the agent as a host process",
		Example: "  summarizer serve --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
	}
	addr := cmd.Flags().String("addr", cmp.Or(os.Getenv("ADDR"), agent.DefaultAddr), "the `host:port` to listen on; ADDR sets the default")
	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) error {
		_, port, err := net.SplitHostPort(*addr)
		if _, portErr := net.LookupPort("tcp", port); err != nil || portErr != nil {
			return usagef("--addr is %q, want host:port", *addr)
		}
		return agent.ListenAndServe(ctx, *addr, cmd.ErrOrStderr())
	})
	return cmd
}

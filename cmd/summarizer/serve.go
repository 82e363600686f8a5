package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the agent as a host process",
		Example: "  summarizer serve --port 9000\n  summarizer serve --addr 0.0.0.0:8080",
		Args:    cobra.NoArgs,
	}
	addr := cmd.Flags().String("addr", cmp.Or(os.Getenv("ADDR"), agent.DefaultAddr), "the `host:port` to listen on; ADDR sets the default")
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1, in place of --addr, or 0 for a free one")
	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) error {
		if cmd.Flags().Changed("port") {
			if cmd.Flags().Changed("addr") {
				return usagef("give --addr or --port, not both")
			}
			*addr = fmt.Sprint("127.0.0.1:", *port)
		}
		if _, _, err := splitAddr(*addr); err != nil {
			return err
		}
		return agent.ListenAndServe(ctx, *addr, cmd.ErrOrStderr())
	})
	return cmd
}

// splitAddr reads the value of --addr, in which no host means every address.
func splitAddr(addr string) (host string, port int, err error) {
	host, portText, splitErr := net.SplitHostPort(addr)
	port, portErr := net.LookupPort("tcp", portText)
	if splitErr != nil || portErr != nil {
		return "", 0, usagef("--addr is %q, want host:port", addr)
	}
	return cmp.Or(host, "0.0.0.0"), port, nil
}

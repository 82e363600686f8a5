package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

const usage = `%s serves HTTP until it gets SIGTERM or Ctrl-C. It takes no arguments.

Environment:
  ADDR          the host:port to listen on (default %s)
  TOKEN_SHA256  hashes of bearer tokens, one of which operations and /metrics then need
  LOG           "requests" writes a line of JSON for each request
  GOMEMLIMIT    Go's memory limit, by which the server sizes its own limits
`

// Main is the whole of a guest's main function. It serves on ADDR until SIGTERM, which is also
// how the power button reaches a unikernel. If it cannot serve, it prints the cause and exits.
func (a *Agent) Main() {
	addr := DefaultAddr
	if a.Port != 0 {
		addr = "127.0.0.1:" + strconv.Itoa(a.Port)
	}
	if len(os.Args) > 1 {
		if arg := os.Args[1]; arg == "-h" || arg == "-help" || arg == "--help" {
			fmt.Printf(usage, os.Args[0], addr)
			return
		}
		fmt.Fprintf(os.Stderr, "unexpected argument %q\n"+usage, os.Args[1], os.Args[0], addr)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if err := a.ListenAndServe(ctx, cmp.Or(os.Getenv("ADDR"), addr), os.Stderr); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", a.Name, err)
		os.Exit(1)
	}
}

package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/image"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

//go:embed example.txt
var exampleText string

const examplePath = "/summarize?max_words=40"

// demoCommand is `make run`. It is hidden because the make target is the public name.
func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Start the agent in the best way at hand, and summarise an example",
		Example: "  make run PORT=9000",
		Args:    cobra.NoArgs,
		Hidden:  true,
	}
	requested := cmd.Flags().Int("port", 8080, "the port on 127.0.0.1")
	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) error {
		port, err := qemu.FreePort(*requested)
		if err != nil && !cmd.Flags().Changed("port") {
			cmd.PrintErrf("Port %d is in use, so a free one is taken instead.\n", *requested)
			port, err = qemu.FreePort(0)
		}
		if err != nil {
			return err
		}
		vm, err := bootDemo(ctx, cmd, port)
		if err == nil {
			defer vm.Kill()
			if err := showExample(cmd, vm.URL); err != nil {
				return err
			}
			return vm.Serve(ctx)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		cmd.PrintErrf("%v\n\nRunning the same agent as a host process, not as a unikernel.\n", err)
		return hostDemo(ctx, cmd, "127.0.0.1:"+strconv.Itoa(port))
	})
	return cmd
}

func bootDemo(ctx context.Context, cmd *cobra.Command, port int) (*boot.VM, error) {
	_, opsErr := tool.Ops.Find()
	_, qemuErr := qemu.Find(arch.ForHost())
	if err := errors.Join(opsErr, qemuErr); err != nil {
		return nil, err
	}
	m := builtInManifest()
	if err := buildImage(ctx, cmd, image.Options{Arch: string(arch.ForHost()), Manifest: m, Out: defaultImage(m)}); err != nil {
		return nil, err
	}
	options := boot.Options{Image: defaultImage(m), Manifest: m, Port: port, Progress: cmd.ErrOrStderr()}
	vm, err := boot.Start(ctx, options)
	if err == nil {
		cmd.PrintErrf("The unikernel is up on %d vCPU and %d MiB: %s.\n",
			m.Resources.VCPU, m.Resources.MemoryMiB, newBootReport(options, vm.Accel, vm.Restored, vm.BootTime))
	}
	return vm, err
}

func hostDemo(ctx context.Context, cmd *cobra.Command, addr string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() { served <- agent.ListenAndServe(ctx, addr, cmd.ErrOrStderr()) }()
	for showExample(cmd, "http://"+addr) != nil {
		select {
		case err := <-served:
			return err
		case <-time.After(10 * time.Millisecond):
		}
	}
	return <-served
}

func showExample(cmd *cobra.Command, url string) error {
	response, err := verify.Client.Post(url+examplePath, "text/plain", strings.NewReader(exampleText))
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	if err := cmp.Or(err, response.Body.Close()); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), `
A news story of %d words, summarised in at most 40:

  %s

Try a file of your own, or open %s/ in a browser:

  curl -H 'Content-Type: text/plain' --data-binary @README.md '%[3]s%s'

Serving until Ctrl-C.
`, len(strings.Fields(exampleText)), answer, url, examplePath)
	return nil
}

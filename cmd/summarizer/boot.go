package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

var accelerators = []string{string(boot.Auto), string(boot.KVM), string(boot.HVF), string(boot.TCG)}

func bootCommand() *cobra.Command {
	var options boot.Options
	var runs int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "boot",
		Short: "Boot the image under QEMU and serve, or measure its starts",
		Example: `  summarizer boot --port 9000
  summarizer boot --on-demand --idle 5m
  summarizer boot --snapshot --runs 15 --json`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Port, "port", 0, "the port on 127.0.0.1, or 0 for a free one (default: the manifest's; with --runs, a free one)")
	addr := flags.String("addr", "", "the `host:port` to listen on, in place of --port")
	console := flags.Bool("console", false, "copy the guest's console to standard error")
	flags.StringVar((*string)(&options.Accel), "accel", string(boot.Auto), "auto, kvm, hvf or tcg (emulation)")
	flags.BoolVar(&options.Snapshot, "snapshot", false, "restore a warmed guest, which is made on first use")
	onDemand := flags.Bool("on-demand", false, "hold the port with no VM, restore the snapshot for the first client, and power down when idle")
	idle := flags.Duration("idle", time.Minute, "with --on-demand, how long the guest may go unused")
	flags.IntVar(&runs, "runs", 0, "measure this many starts, and fail if their median is over boot_timeout_ms")
	flags.BoolVar(&asJSON, "json", false, "report as JSON")
	cmd.RegisterFlagCompletionFunc("accel", cobra.FixedCompletions(accelerators, cobra.ShellCompDirectiveNoFileComp))
	where := addImageFlags(cmd)
	cmd.Flag("image").Usage += ", or the folder of an OCI layout"

	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) (err error) {
		switch {
		case !slices.Contains(accelerators, string(options.Accel)):
			return usagef("--accel is %q, want auto, kvm, hvf or tcg", options.Accel)
		case options.Port < 0 || options.Port > math.MaxUint16:
			return usagef("--port is %d, want 0 to 65535", options.Port)
		case flags.Changed("addr") && flags.Changed("port"):
			return usagef("give --addr or --port, not both")
		case flags.Changed("idle") && (!*onDemand || *idle <= 0):
			return usagef("--idle needs --on-demand, and a time such as 30s")
		case *onDemand && flags.Changed("runs"):
			return usagef("give --on-demand or --runs, not both")
		case flags.Changed("runs") && runs < 1:
			return usagef("--runs is %d, want 1 or more", runs)
		}
		if flags.Changed("addr") {
			if options.Host, options.Port, err = splitAddr(*addr); err != nil {
				return err
			}
		}
		if *console {
			options.Console = cmd.ErrOrStderr()
		}
		if folder.Is(where.image) {
			remove, err := where.unpackLayout(options.Snapshot || *onDemand)
			if err != nil {
				return err
			}
			defer remove()
		}
		if options.Image, options.Manifest, err = where.locate(cmd); err != nil {
			return err
		}
		options.Progress = cmd.ErrOrStderr()
		if runs > 0 {
			return measureBoot(ctx, cmd, options, runs, asJSON)
		}
		if !flags.Changed("port") && !flags.Changed("addr") {
			options.Port = options.Manifest.Runtime.Port
		}
		if *onDemand {
			return serveOnDemand(ctx, cmd, options, *idle, asJSON)
		}
		return bootAndServe(ctx, cmd, options, asJSON)
	})
	return cmd
}

func bootAndServe(ctx context.Context, cmd *cobra.Command, options boot.Options, asJSON bool) error {
	vm, err := boot.Start(ctx, options)
	if err != nil {
		return err
	}
	defer vm.Kill()
	if err := printStarted(cmd, newBootReport(options, vm.Accel, vm.Restored, vm.BootTime), vm.URL, asJSON); err != nil {
		return err
	}
	cmd.PrintErrf("serving on %s until Ctrl-C\n", vm.URL)
	return vm.Serve(ctx)
}

func serveOnDemand(ctx context.Context, cmd *cobra.Command, options boot.Options, idle time.Duration, asJSON bool) error {
	standby, err := boot.OnDemand(ctx, options, idle)
	if err != nil {
		return err
	}
	err = printStarted(cmd, newBootReport(options, standby.Accel, standby.Restored, standby.BootTime), standby.URL, asJSON)
	cmd.PrintErrf("the guest is asleep: a request wakes it, and it sleeps again after %s without one\n", idle)
	cmd.PrintErrf("serving on %s until Ctrl-C\n", standby.URL)
	standby.Serve(ctx)
	return err
}

func measureBoot(ctx context.Context, cmd *cobra.Command, options boot.Options, runs int, asJSON bool) error {
	var times []time.Duration
	restored := false
	for run := 1; run <= runs; run++ {
		vm, err := boot.Start(ctx, options)
		if err != nil {
			return fmt.Errorf("start %d of %d: %w", run, runs, err)
		}
		vm.Kill()
		cmd.PrintErrf("start %d of %d: %d ms\n", run, runs, vm.BootTime.Milliseconds())
		options.Accel = vm.Accel // Only the first run tries the accelerators, so that all runs use the same.
		times, restored = append(times, vm.BootTime), vm.Restored
	}
	report := newBootReport(options, options.Accel, restored, times...)
	if err := report.print(cmd, asJSON); err != nil {
		return err
	}
	if report.overBudget() {
		return fmt.Errorf("the median of %.1f ms is over boot_timeout_ms, %d", report.MedianMS, report.BudgetMS)
	}
	return nil
}

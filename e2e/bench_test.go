package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/stats"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// opsMachine is the machine that `ops run` makes, but on that network and with its writes thrown away.
func opsMachine(image string, accel boot.Accel, network string) []string {
	return []string{
		"-machine", "q35,accel=" + string(accel),
		"-device", "pcie-root-port,port=0x10,chassis=1,id=pci.1,bus=pcie.0,multifunction=on,addr=0x3",
		"-device", "pcie-root-port,port=0x11,chassis=2,id=pci.2,bus=pcie.0,addr=0x3.0x6",
		"-device", "pcie-root-port,port=0x12,chassis=3,id=pci.4,bus=pcie.0,addr=0x3.0x4",
		"-device", "virtio-scsi-pci,bus=pci.2,addr=0x0,id=scsi0",
		"-device", "scsi-hd,bus=scsi0.0,drive=hd0",
		"-vga", "none",
		"-device", "isa-debug-exit",
		"-smp", "1",
		"-m", "128M",
		"-device", "virtio-rng-pci",
		"-device", "virtio-balloon",
		"-cpu", "max",
		"-drive", "file=" + qemu.Escape(image) + ",format=raw,if=none,id=hd0,snapshot=on",
		"-device", "virtio-net,bus=pci.4,addr=0x0,netdev=n0",
		"-netdev", network + ",id=n0",
	}
}

// baselineImage packages the bare handler with ops' defaults.
func baselineImage(b *testing.B) string {
	program := buildGuest(b, "./testdata/bare")
	name := "baseline-" + filepath.Base(workDir)
	return builtByOps(b, run(b, filepath.Dir(program), "ops", "build", filepath.Base(program), "-i", name,
		"-e", "ADDR=0.0.0.0:8080", "--nanos-version", manifest.NanosVersion, "--arch", "amd64"))
}

// builtByOps returns the image that `ops build` reports, and removes it after the test.
func builtByOps(t testing.TB, report string) string {
	_, image, _ := strings.Cut(strings.TrimSpace(report), "Bootable image file:")
	t.Cleanup(func() { os.Remove(image) })
	return image
}

// A starter starts a VM, and returns its boot time and the bytes that it read from disk.
type starter func() (time.Duration, int64)

func onOpsMachine(b *testing.B, image string, accel boot.Accel) starter {
	return func() (time.Duration, int64) {
		port := must(qemu.FreePort(0))(b)
		vm := must(qemu.Start("", opsMachine(image, accel, fmt.Sprintf("user,restrict=on,hostfwd=tcp:127.0.0.1:%d-:8080", port)), nil))(b)
		defer vm.Kill()
		took := must(vm.AwaitAnswer(b.Context(), time.Minute, firstSummary(b, fmt.Sprint("http://127.0.0.1:", port))))(b)
		return took, must(vm.BytesRead())(b)
	}
}

func onOurMachine(b *testing.B, options boot.Options) starter {
	return func() (time.Duration, int64) {
		vm := startVM(b, options)
		defer vm.Kill()
		return vm.BootTime, must(vm.BytesRead())(b)
	}
}

// BenchmarkStart interleaves the ways to start, since times on a shared host drift by the minute.
func BenchmarkStart(b *testing.B) {
	cold := bootOptions(b)
	trial := startVM(b, cold)
	trial.Kill()
	cold.Accel = trial.Accel
	snapshot, noLoader := cold, cold
	snapshot.Snapshot = true
	noLoader.Image = buildImage(b, buildGuest(b, "../cmd/summarizer-agent"))

	ways := []struct {
		name  string
		start starter
		times []time.Duration
		reads []int64
	}{
		{name: "baseline, on ops' machine", start: onOpsMachine(b, baselineImage(b), cold.Accel)},
		{name: "cold", start: onOurMachine(b, cold)},
		{name: "snapshot", start: onOurMachine(b, snapshot)},
		{name: "cold, on ops' machine", start: onOpsMachine(b, cold.Image, cold.Accel)},
		{name: "cold, without the loader", start: onOurMachine(b, noLoader)},
	}
	for b.Loop() {
		for i := range ways {
			took, read := ways[i].start()
			ways[i].times, ways[i].reads = append(ways[i].times, took), append(ways[i].reads, read)
		}
	}

	fmt.Printf("\n%d starts of each under %s; the guest is %.2f MB\n", b.N, cold.Accel, float64(must(os.Stat(guest(b)))(b).Size())/1e6)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "start\tmedian ms\tp95 ms\tof baseline\tMB read")
	for _, way := range ways {
		median := stats.Median(way.times)
		fmt.Fprintf(table, "%s\t%d\t%d\t%.2f\t%.1f\n", way.name, median.Milliseconds(), stats.P95(way.times).Milliseconds(),
			float64(median)/float64(stats.Median(ways[0].times)), float64(stats.Median(way.reads))/1e6)
	}
	table.Flush()
	b.ReportMetric(0, "ns/op")
}

package e2e

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/stats"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// opsMachine is the machine that `ops run` makes, but on that network and with its writes thrown away.
func opsMachine(image string, accel boot.Accel, network string) qemu.Command {
	return qemu.Command{Arch: arch.AMD64, Args: []string{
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
	}}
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

// A measure is of one start. Where QEMU is out of reach, it has only the time.
type measure struct {
	took         time.Duration
	blocks, read int64
}

func measureVM(b testing.TB, vm bareVM) measure {
	defer vm.Kill()
	return measure{vm.bootTime, int64(must(vm.TranslatedBlocks())(b)), must(vm.BytesRead())(b)}
}

// A goal is the answer that ends a start. It returns the probe for the agent at url.
type goal func(t testing.TB, url string) qemu.Probe

// firstText is ordinary prose of some 300 words, with the quotations and numbers that a user's first text would have.
//
//go:embed testdata/first.txt
var firstText string

// textSummary is the goal of a user's first request, which is larger than the manifest's example.
func textSummary(_ testing.TB, url string) qemu.Probe {
	return func(ctx context.Context) (bool, error) {
		request, err := http.NewRequestWithContext(ctx, "POST", url+"/summarize", strings.NewReader(testkit.TextRequest(firstText)))
		if err != nil {
			return false, err
		}
		response, err := verify.Client.Do(request)
		if err != nil {
			return false, nil // The guest is not up yet.
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		if err == nil && (response.StatusCode != 200 || !bytes.HasPrefix(answer, []byte(`{"summary":"`))) {
			return false, fmt.Errorf("got %d and %.100q", response.StatusCode, answer)
		}
		return err == nil, nil
	}
}

func startOnOpsMachine(b *testing.B, image string, accel boot.Accel, until goal) bareVM {
	addr := freeAddr(b)
	return awaitVM(b, opsMachine(image, accel, "user,restrict=on,hostfwd=tcp:"+addr+"-:8080"), "http://"+addr, until(b, "http://"+addr))
}

func onOpsMachine(b *testing.B, image string, accel boot.Accel, until goal) func() measure {
	return func() measure { return measureVM(b, startOnOpsMachine(b, image, accel, until)) }
}

func onOurMachine(b testing.TB, image string, accel boot.Accel, until goal) func() measure {
	return func() measure {
		addr := freeAddr(b)
		return measureVM(b, awaitVM(b, ourMachine(image, accel, addr), "http://"+addr, until(b, "http://"+addr)))
	}
}

// fromSnapshot measures a restore, or with wholeWait all that a caller of boot.Start waits for.
func fromSnapshot(b *testing.B, options boot.Options, wholeWait bool) func() measure {
	options.Snapshot = true
	startVM(b, options).Kill() // This makes the snapshot.
	return func() measure {
		start := time.Now()
		vm := startVM(b, options)
		defer vm.Kill()
		if wholeWait {
			return measure{took: time.Since(start)}
		}
		return measure{took: vm.BootTime}
	}
}

// onDemand measures, by the client's clock, a request to an agent that is asleep.
func onDemand(b *testing.B, image, body string) func() measure {
	p := bootCommand(b, image, "--on-demand", "--idle", "10ms")
	url, wakes := p.awaitURL(b), 0
	request := testkit.Post("/summarize", body)
	return func() measure {
		start := time.Now()
		testkit.Want(b, url, 200, request)
		took := time.Since(start)
		wakes++
		p.awaitSleeps(b, wakes)
		return measure{took: took}
	}
}

// A way is one kind of start.
type way struct {
	name  string
	start func() measure
}

// The floor is the least that a fasthttp program can take. Times drift too much to be held to it, so TestTranslatedBlocks holds the work instead.
// The floor gets only the manifest's example, since a longer request would meet the wait on a new connection that the agent avoids.
const cold, floor = "300 words: cold", "floor: bare handler with the loader"

func waysToStart(b *testing.B, options boot.Options, accel boot.Accel) []way {
	image := options.Image
	bareWithLoader := buildGuest(b, "./testdata/bare", "-tags=loader", "-ldflags=-s -w -E nanos_entry")
	ways := []way{
		{floor, onOurMachine(b, buildImage(b, bareWithLoader), accel, firstSummary)},
		{cold, onOurMachine(b, image, accel, textSummary)},
		{"300 words: on demand, by the client's clock", onDemand(b, image, testkit.TextRequest(firstText))},
		{"example: cold", onOurMachine(b, image, accel, firstSummary)},
		{"example: snapshot", fromSnapshot(b, options, false)},
		{"example: snapshot, with its checks", fromSnapshot(b, options, true)},
		{"example: cold, on ops' machine", onOpsMachine(b, image, accel, firstSummary)},
		{"example: cold, without the loader", onOurMachine(b, buildImage(b, buildGuest(b, "../cmd/summarizer-agent")), accel, firstSummary)},
		{"bare handler, as ops runs it", onOpsMachine(b, baselineImage(b), accel, firstSummary)},
	}
	constant := filepath.Join(b.TempDir(), "constant")
	if _, err := output(".", "cc", "-static", "-O2", "-o", constant, "testdata/constant.c"); err == nil && runtime.GOOS+runtime.GOARCH == "linuxamd64" {
		ways = append(ways, way{"empty C program", onOurMachine(b, buildImage(b, constant), accel, firstSummary)})
	} else {
		fmt.Println("the empty program is left out, since it needs a C compiler for linux/amd64")
	}
	if err := whyNoARM64(); err != nil {
		fmt.Println("arm64 is left out, since", err)
		return ways
	}
	return append(ways, way{"300 words: cold, arm64 under emulation", onOurMachine(b, arm64Image(b), boot.TCG, textSummary)})
}

// BenchmarkStart interleaves the ways to start, since times on a shared host drift by the minute.
func BenchmarkStart(b *testing.B) {
	options := bootOptions(b)
	trial := startVM(b, options)
	trial.Kill()
	accel := trial.Accel
	ways := waysToStart(b, options, accel)

	times, blocks, reads := make([][]time.Duration, len(ways)), make([][]int64, len(ways)), make([][]int64, len(ways))
	for b.Loop() {
		for i, way := range ways {
			m := way.start()
			times[i], blocks[i], reads[i] = append(times[i], m.took), append(blocks[i], m.blocks), append(reads[i], m.read)
		}
	}

	fmt.Printf("\n%d starts of each under %s; the guest is %.2f MB\n", b.N, accel, float64(must(os.Stat(guest(b)))(b).Size())/1e6)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "start\tmedian ms\tp95 ms\tof the floor\tblocks\tMB read")
	for i, w := range ways {
		median := stats.Median(times[i])
		ratio := float64(median) / float64(stats.Median(times[0]))
		fmt.Fprintf(table, "%s\t%d\t%d\t%.2f\t", w.name, median.Milliseconds(), stats.P95(times[i]).Milliseconds(), ratio)
		if read := stats.Median(reads[i]); read > 0 {
			fmt.Fprintf(table, "%d\t%.1f", stats.Median(blocks[i]), float64(read)/1e6)
		} else {
			fmt.Fprint(table, "-\t-")
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	b.ReportMetric(0, "ns/op")
}

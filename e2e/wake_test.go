package e2e

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

// tokenImage returns the image of an agent that is made with init, and answers with a random token and its time.
func tokenImage(t *testing.T, arch string) string {
	testkit.Require(t, tool.Ops, tool.QEMU)
	if arch == "arm64" {
		requireARM64(t)
	}
	dir := testAgent(t, "token")
	run(t, dir, summarizer(t), "manifest", "generate", "--spec", "spec.md", "--go", "agent.go")
	run(t, dir, summarizer(t), "image", "--agent", ".", "--arch", arch)
	return dir + "/dist/token.img"
}

// takeToken returns a token from the agent at url, and checks that the agent has the host's time, within a second.
func takeToken(t *testing.T, url string) string {
	t.Helper()
	before := time.Now()
	answer := testkit.Want(t, url, 200, testkit.Post("/issue", "{}")).Body
	if now := time.UnixMilli(gjson.Get(answer, "unix_ms").Int()); now.Before(before.Add(-time.Second)) || now.After(time.Now().Add(time.Second)) {
		t.Errorf("the guest's time is %s, and the host's was %s", now, before)
	}
	return gjson.Get(answer, "token").Str
}

func wantNoClientControl(t *testing.T, url string) {
	t.Helper()
	testkit.Want(t, url, 404, testkit.Post(protocol.ParkPath, ""))
	testkit.Want(t, url, 404, testkit.Post(protocol.WakePath, "", protocol.WakeKeyHeader+": mine", protocol.WakeTimeHeader+": 4102444800000000000"))
}

func TestARestoredGuestHasFreshRandomnessAndTheTime(t *testing.T) {
	t.Parallel()
	for _, arch := range []string{"amd64", "arm64"} {
		t.Run(arch, func(t *testing.T) {
			image, tokens := tokenImage(t, arch), map[string]bool{}
			standby := bootCommand(t, image, "--on-demand", "--idle", "100ms", "--accel", "tcg")
			url := standby.awaitURL(t)
			time.Sleep(2 * time.Second) // The snapshot's time is now too old to pass.
			for waking := 1; waking <= 3; waking++ {
				tokens[takeToken(t, url)] = true
				testkit.Eventually(t, "the guest sleeps", func() bool { return strings.Count(standby.output(), "\nasleep\n") == waking })
			}
			for range 2 {
				copied := bootCommand(t, image, "--snapshot", "--accel", "tcg")
				url := copied.awaitURL(t)
				copied.await(t, "snapshot restore")
				vm := qemuUnder(t, copied.Process.Pid)[0]
				wantNoClientControl(t, url)
				wantNoClientControl(t, vm.directURL())
				tokens[takeToken(t, url)] = true
				wantFreshKey(t, vm, filepath.Join(imagefile.Beside(image, ".snapshot"), "tcg", "ram"))
			}
			if len(tokens) != 5 {
				t.Errorf("five restored guests gave only the tokens %v", tokens)
			}

			cold := bootCommand(t, image, "--accel", "tcg")
			cold.awaitURL(t)
			wantFreshKey(t, qemuUnder(t, cold.Process.Pid)[0], os.DevNull)
		})
	}
}

// wantFreshKey reads the key of the kernel's generator out of a VM's memory. Tokens would differ even with an old key, since the
// kernel mixes in its uptime. The key must not be in the snapshot, and must not be four readings of the clock.
func wantFreshKey(t *testing.T, vm child, snapshotRAM string) {
	t.Helper()
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", vm.pid))
	memory, memoryErr := os.Open(fmt.Sprintf("/proc/%d/mem", vm.pid))
	if err != nil || memoryErr != nil {
		testkit.Unavailable(t, "cannot read QEMU's memory")
	}
	defer memory.Close()
	saved, ram, freshKeys := must(os.ReadFile(snapshotRAM))(t), make([]byte, 128<<20), 0
	for _, region := range regexp.MustCompile(`(?m)^(\w+)-(\w+) rw-`).FindAllStringSubmatch(string(maps), -1) {
		start, end := must(strconv.ParseUint(region[1], 16, 64))(t), must(strconv.ParseUint(region[2], 16, 64))(t)
		if end-start != uint64(len(ram)) {
			continue
		}
		must(memory.ReadAt(ram, int64(start)))(t)
		// A ChaCha20 state is this constant, 32 bytes of key, a counter, and a nonce. Nanos puts its uptime in the last two.
		for _, state := range bytes.Split(ram, []byte("expand 32-byte k"))[1:] {
			const maxUptime = 600
			if len(state) < 48 || binary.LittleEndian.Uint64(state[40:]) > maxUptime || binary.LittleEndian.Uint32(state[36:]) != 0 {
				continue
			}
			key := state[:32]
			isClock := bytes.Equal(key[5:8], key[29:32])
			if !isClock && !bytes.Contains(saved, key) {
				freshKeys++
			}
		}
	}
	if freshKeys == 0 {
		t.Error("the guest's memory has no fresh key")
	}
}

func TestNoClientParksAGuestUnderAScheduler(t *testing.T) {
	t.Parallel()
	vm := startBareVM(t, realImage(t), boot.TCG)
	wantNoClientControl(t, vm.url)
	wantSummaries(t, vm.url)
}

func TestAParkedGuestServesNobody(t *testing.T) {
	t.Parallel()
	addr := freeAddr(t)
	command := ourMachine(realImage(t), boot.TCG, addr)
	command.Args = append(command.Args, "-global", "virtio-net-device.mac="+protocol.SnapshotMAC)
	vm := awaitVM(t, command, "http://"+addr, firstSummary(t, "http://"+addr))
	testkit.Want(t, vm.url, 204, testkit.Post(protocol.ParkPath, ""))
	testkit.Want(t, vm.url, 503, testkit.Post("/summarize", storyRequest))
	testkit.Want(t, vm.url, 503, testkit.Get("/readyz"))
}

func TestAProgramWithItsOwnServerBootsCold(t *testing.T) {
	t.Parallel()
	image := buildImage(t, buildGuest(t, "./testdata/mortal"))
	for _, flag := range []string{"--snapshot", "--on-demand"} {
		p := bootCommand(t, image, flag, "--accel", "tcg")
		wantSummaries(t, p.awaitURL(t))
		p.await(t, "boots cold, because its program cannot be woken")
		p.await(t, "cold boot under tcg")
	}
}

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// isolatedVariable passes workDir to a test that runs in a network namespace.
const isolatedVariable = "E2E_ISOLATED_DIR"

// nodeAddress is from a range that is kept for examples. It exists only inside the tests' own namespaces.
const nodeAddress = "192.0.2.1"

// withNodeAddress is the setup that gives a namespace an interface, eth0, which is not loopback.
const withNodeAddress = "ip link add eth0 type veth peer name eth1 && ip addr add " + nodeAddress + "/24 dev eth0 && " +
	"ip link set eth0 up && ip link set eth1 up"

// isolated runs the test again in a network namespace that has only loopback, after the shell
// command setup. Only there does it return true.
func isolated(t *testing.T, setup string) (inside bool) {
	if os.Getenv(isolatedVariable) != "" {
		return true
	}
	testkit.Require(t, tool.Ops, tool.QEMU)
	isolate := []string{"unshare", "--net", "sh", "-c", `ip link set lo up && ` + setup + ` && exec "$@"`, "sh"}
	if os.Geteuid() != 0 {
		// The user is not mapped to root, or Nomad would try to give its files to other users.
		isolate = slices.Insert(isolate, 1, "--map-current-user", "--keep-caps")
	}
	if _, err := output(".", append(isolate, "true")...); err != nil {
		testkit.Unavailable(t, fmt.Sprint("cannot make a network namespace: ", err))
	}
	realImage(t) // This has ops download Nanos while it still can.
	t.Log(run(t, ".", append(isolate, "env", isolatedVariable+"="+workDir, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-full=", *full))...))
	return false
}

// opsArgs returns the arguments that make ops use the guest and the committed config.json.
func opsArgs(t *testing.T, command string, more ...string) []string {
	return append([]string{must(tool.Ops.Find())(t), command, "bin/summarizer-agent", "-c", must(filepath.Abs("../config.json"))(t),
		"--nanos-version", manifest.NanosVersion, "--arch", "amd64", "-i", filepath.Base(workDir) + t.Name()}, more...)
}

// TestOpsRun is isolated because `ops run` listens on every interface.
func TestOpsRun(t *testing.T) {
	t.Parallel()
	if !isolated(t, "true") {
		return
	}
	// ops has no fallback from a KVM that does not run the guest.
	args := opsArgs(t, "run", "--accel=false")
	// ops puts QEMU in a process group of its own. In a process namespace, QEMU ends with ops all the same.
	cmd := exec.Command("unshare", append([]string{"--pid", "--fork", "--kill-child"}, args...)...)
	cmd.Dir = workDir
	p := start(t, cmd)
	defer os.Remove(strings.Fields(p.await(t, `booting \S+`))[1])
	p.await(t, "listening on")
	wantSummaries(t, "http://127.0.0.1:8080")
	wantHostAnswer(t, "http://127.0.0.1:8080", "summarize", documentRequest)
}

// withTap is the setup that gives a namespace a tap device, which has none of the habits of QEMU's user-mode network.
const withTap = "ip tuntap add tap0 mode tap && ip addr add " + nodeAddress + "/24 dev tap0 && ip link set tap0 up"

// startOnTap boots the guest on that device, as ops would build and run it.
func startOnTap(t *testing.T) bareVM {
	const guestAddress = "192.0.2.2"
	image := builtByOps(t, run(t, workDir, opsArgs(t, "build", "--ip-address", guestAddress, "--gateway", nodeAddress)...))
	url := "http://" + guestAddress + ":8080"
	return awaitVM(t, opsMachine(image, "tcg", "tap,ifname=tap0,script=no,downscript=no"), url, firstSummary(t, url))
}

// TestOverloadOnABridge has clients fill the kernel's buffers far faster than they can through
// QEMU's user-mode network. Many are reset, but the guest must live.
func TestOverloadOnABridge(t *testing.T) {
	requireFull(t, "overload")
	if !isolated(t, withTap) {
		return
	}
	vm := startOnTap(t)
	url := vm.url

	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 60_000)))
	var clients sync.WaitGroup
	for range 1000 {
		clients.Go(func() {
			if c, err := testkit.Dial(url); err == nil {
				defer c.Close()
				c.SetDeadline(time.Now().Add(20 * time.Second))
				c.Exchange(request)
			}
		})
	}
	clients.Wait()
	must(vm.AwaitAnswer(t.Context(), time.Minute, firstSummary(t, url)))(t)
}

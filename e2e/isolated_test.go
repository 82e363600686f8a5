package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// isolated runs the test again in a network namespace that has only loopback, after the shell
// command setup. Only there does it return true, with the folder that has bin/summarizer-agent.
func isolated(t *testing.T, setup string) (dir string, inside bool) {
	const variable = "E2E_ISOLATED_DIR"
	if dir, inside = os.LookupEnv(variable); inside {
		return dir, true
	}
	testkit.Require(t, tool.Ops, tool.QEMU)
	isolate := []string{"unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && ` + setup + ` && exec "$@"`, "sh"}
	if _, err := output(".", append(isolate, "true")...); err != nil {
		testkit.Unavailable(t, fmt.Sprint("cannot make a network namespace: ", err))
	}
	realImage(t) // has ops download Nanos while it still can
	t.Log(run(t, ".", append(isolate, "env", variable+"="+workDir, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-full=", *full))...))
	return "", false
}

// opsArgs returns the arguments that make ops use the guest and the committed config.json.
func opsArgs(t *testing.T, command string, more ...string) []string {
	return append([]string{"ops", command, "bin/summarizer-agent", "-c", must(filepath.Abs("../config.json"))(t),
		"--nanos-version", manifest.NanosVersion, "-i", filepath.Base(workDir)}, more...)
}

// TestOpsRun is isolated because `ops run` listens on every interface.
func TestOpsRun(t *testing.T) {
	dir, inside := isolated(t, "true")
	if !inside {
		return
	}
	// ops has no fallback from a KVM that does not run the guest.
	args := opsArgs(t, "run", "--accel=false")
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	p := start(t, cmd)
	defer os.Remove(strings.Fields(p.await(t, `booting \S+`))[1])
	p.await(t, "listening on")
	wantSummaries(t, "http://127.0.0.1:8080")
	for _, vm := range qemuUnder(t, p.Process.Pid) {
		syscall.Kill(vm.pid, syscall.SIGKILL)
	}
}

// TestOverloadOnABridge has clients fill the kernel's buffers far faster than they can through
// QEMU's user-mode network. Many are reset, but the guest must live.
func TestOverloadOnABridge(t *testing.T) {
	const host, guest = "192.0.2.1", "192.0.2.2"
	dir, inside := isolated(t, "ip tuntap add tap0 mode tap && ip addr add "+host+"/24 dev tap0 && ip link set tap0 up")
	if !inside {
		return
	}
	image := builtByOps(t, run(t, dir, opsArgs(t, "build", "--ip-address", guest, "--gateway", host)...))
	vm := must(qemu.Start("", opsMachine(image, "tcg", "tap,ifname=tap0,script=no,downscript=no")))(t)
	defer vm.Kill()
	url := "http://" + guest + ":8080"
	must(vm.AwaitAnswer(t.Context(), time.Minute, firstSummary(t, url)))(t)

	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 60_000)))
	var clients sync.WaitGroup
	for range size(1000, 300) {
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

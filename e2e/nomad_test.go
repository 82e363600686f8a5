package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"text/template"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

type cluster struct {
	t     *testing.T
	agent *process
	url   string
}

func startNomad(t *testing.T, images string) cluster {
	dir := must(os.MkdirTemp("/tmp", "n"))(t) // short, for the path of QEMU's monitor socket
	t.Cleanup(func() { os.RemoveAll(dir) })
	settings := struct {
		Dir, Images, Loopback string
		HTTP, RPC, Serf       int
	}{dir, images, must(net.InterfaceByIndex(1))(t).Name, must(qemu.FreePort(0))(t), must(qemu.FreePort(0))(t), must(qemu.FreePort(0))(t)}
	config := must(os.Create(filepath.Join(dir, "nomad.hcl")))(t)
	check(t, template.Must(template.ParseFiles("testdata/nomad.hcl")).Execute(config, settings))
	check(t, config.Close())

	// In -dev mode Nomad stops its tasks when it is interrupted.
	c := cluster{t, start(t, exec.Command("nomad", "agent", "-dev", "-log-level=warn", "-config", config.Name())), fmt.Sprint("http://127.0.0.1:", settings.HTTP)}
	t.Cleanup(func() {
		c.agent.Process.Signal(os.Interrupt)
		testkit.Eventually(t, "Nomad exits", c.agent.hasExited)
		if t.Failed() {
			t.Log(c.agent.output())
		}
	})
	testkit.Eventually(t, "the node is ready", func() bool {
		nodes := get[[]struct{ Status string }](c, "/v1/nodes")
		return len(nodes) == 1 && nodes[0].Status == "ready"
	})
	return c
}

// get returns an answer of Nomad's API, or the zero value while there is none.
func get[T any](c cluster, path string) (value T) {
	reply, _ := testkit.Do(c.url, testkit.Get(path))
	json.Unmarshal([]byte(reply.Body), &value)
	return value
}

func (c cluster) job(command string, args ...string) {
	run(c.t, ".", slices.Concat([]string{"nomad", "job", command, "-address", c.url, "-detach"}, args)...)
}

type instance struct {
	AllocID, Address string
	Port             int
}

func (i instance) url() string { return fmt.Sprintf("http://%s:%d", i.Address, i.Port) }

func (c cluster) instances() []instance { return get[[]instance](c, "/v1/service/summarizer") }

type taskEvent struct{ Type string }

type taskState struct {
	Events    []taskEvent
	State     string
	Restarts  int
	StartedAt time.Time
}

func (c cluster) task(i instance) taskState {
	return get[struct{ TaskStates map[string]taskState }](c, "/v1/allocation/"+i.AllocID).TaskStates["vm"]
}

func (c cluster) awaitDeployment(version int) {
	testkit.Eventually(c.t, "the deployment has passed its checks", func() bool {
		deployment := get[struct {
			JobVersion int
			Status     string
		}](c, "/v1/job/summarizer/deployment")
		return deployment.JobVersion == version && deployment.Status == "successful"
	})
}

// awaitAnswer returns when the instance first summarised. A request sent before the guest's network is up hangs.
func awaitAnswer(t *testing.T, i instance) time.Time {
	testkit.Eventually(t, i.url()+" answers", func() bool {
		c, err := testkit.Dial(i.url())
		if err != nil {
			return false
		}
		defer c.Close()
		c.SetDeadline(time.Now().Add(250 * time.Millisecond))
		reply, _ := c.Exchange(testkit.Post("/summarize", storyRequest))
		return reply.Status == 200
	})
	return time.Now()
}

func TestNomad(t *testing.T) {
	testkit.Require(t, tool.Nomad)
	image := realImage(t)
	c := startNomad(t, filepath.Dir(image))
	jobFile := filepath.Join(t.TempDir(), "summarizer.nomad")
	job := run(t, workDir, summarizer(t), "nomad", "--image", image, "--count", "2")
	check(t, os.WriteFile(jobFile, []byte(job), 0o644))

	c.job("run", jobFile)
	c.awaitDeployment(0)
	first := c.instances()
	if len(first) != 2 {
		t.Fatalf("the service has %v, want two instances", first)
	}
	for _, i := range first {
		wantSummaries(t, i.url())
	}

	t.Log("killing one VM")
	victim := first[0]
	for _, vm := range qemuUnder(t, c.agent.Process.Pid) {
		if strings.Contains(vm.command, fmt.Sprintf(":%d-", victim.Port)) {
			check(t, syscall.Kill(vm.pid, syscall.SIGKILL))
			vm.wantGone(t)
		}
	}
	answered := awaitAnswer(t, victim)
	testkit.Eventually(t, "Nomad reports the restart", func() bool {
		task := c.task(victim)
		return task.Restarts == 1 && task.State == "running"
	})
	t.Logf("from the task's start to its first answer: %d ms", answered.Sub(c.task(victim).StartedAt).Milliseconds())

	t.Log("rolling out a new version")
	check(t, os.WriteFile(jobFile, []byte(strings.Replace(job, `version = "`, `version = "next-`, 1)), 0o644))
	c.job("run", jobFile)
	c.awaitDeployment(1)
	second := c.instances()
	if len(second) != 2 || slices.Contains(first, second[0]) || slices.Contains(first, second[1]) {
		t.Fatalf("the service went from %v to %v, want two new instances", first, second)
	}

	t.Log("stopping the job with a request in flight")
	vms := qemuUnder(t, c.agent.Process.Pid)
	// The upload keeps moving until Nomad has told the VM to stop, so that it is not timed out.
	padding := strings.Repeat(" ", capacity.MaxBodyBytes-len(storyRequest))
	upload := testkit.Open(t, second[0].url(), testkit.Announce("/summarize", capacity.MaxBodyBytes)+storyRequest)
	c.job("stop", "summarizer")
	testkit.Eventually(t, "Nomad stops the VM", func() bool {
		check(t, upload.Send(padding[:1024]))
		padding = padding[1024:]
		return slices.Contains(c.task(second[0]).Events, taskEvent{"Killing"})
	})
	upload.Want(t, 200, padding)
	upload.Close()
	if left := c.instances(); len(left) > 0 {
		t.Errorf("the service still has %v", left)
	}
	for _, vm := range vms {
		vm.wantGone(t)
	}
}

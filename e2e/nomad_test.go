package e2e

import (
	"encoding/json"
	"fmt"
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
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// nomadURL is Nomad's API, in a test's own network namespace.
const nomadURL = "http://127.0.0.1:4646"

// A cluster is Nomad, as a test drives it.
type cluster struct{ t *testing.T }

// A nomadAgent is what testdata/nomad.hcl needs to know.
type nomadAgent struct {
	Name, Address, Images string
	Server, Client        bool
	Dir, ServerAddress    string // start fills these in
}

// start runs the agent in a process namespace of its own, so that ending it ends all its tasks too.
// The command wrapper may put it in further namespaces.
func (a nomadAgent) start(t *testing.T, wrapper ...string) *process {
	a.Dir, a.ServerAddress = must(os.MkdirTemp("/tmp", "n"))(t), nodeAddress // The folder is short, for the path of QEMU's monitor socket.
	t.Cleanup(func() { os.RemoveAll(a.Dir) })
	config := must(os.Create(filepath.Join(a.Dir, "nomad.hcl")))(t)
	check(t, template.Must(template.ParseFiles("testdata/nomad.hcl")).Execute(config, a))
	check(t, config.Close())
	command := []string{"nomad", "agent", "-log-level=warn", "-config", config.Name()}
	if a.Server && a.Client {
		command = append(command, "-dev") // Otherwise the client asks its server too early, and then waits half a minute.
	}
	p := start(t, exec.Command("unshare", slices.Concat([]string{"--pid", "--fork", "--kill-child", "--mount-proc"}, wrapper, command)...))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(a.Name, p.output())
		}
	})
	return p
}

func (c cluster) awaitNodes(count int) {
	type node struct{ Status string }
	testkit.Eventually(c.t, "the nodes are ready", func() bool {
		return slices.Equal(get[[]node]("/v1/nodes"), slices.Repeat([]node{{"ready"}}, count))
	})
}

// submit runs the job that `summarizer nomad` prints for those flags.
func (c cluster) submit(flags ...string) {
	c.submitText(run(c.t, workDir, append([]string{summarizer(c.t), "nomad"}, flags...)...))
}

func (c cluster) submitText(job string) {
	file := filepath.Join(c.t.TempDir(), "summarizer.nomad")
	check(c.t, os.WriteFile(file, []byte(job), 0o644))
	c.job("run", file)
}

// killVM kills the QEMU of an instance, which runs under that agent.
func (c cluster) killVM(agent *process, i instance) {
	for _, vm := range qemuUnder(c.t, agent.Process.Pid) {
		if strings.Contains(vm.command, fmt.Sprintf("%s:%d-", i.Address, i.Port)) {
			check(c.t, syscall.Kill(vm.pid, syscall.SIGKILL))
			vm.wantGone(c.t)
			return
		}
	}
	c.t.Fatalf("no QEMU serves %s", i.url())
}

// get returns an answer of Nomad's API, or the zero value while there is none.
func get[T any](path string) (value T) {
	reply, _ := testkit.Do(nomadURL, testkit.Get(path))
	json.Unmarshal([]byte(reply.Body), &value)
	return value
}

func (c cluster) job(command string, args ...string) {
	run(c.t, ".", slices.Concat([]string{"nomad", "job", command, "-address", nomadURL, "-detach"}, args)...)
}

type instance struct {
	AllocID, Address string
	Port             int
}

func (i instance) url() string { return fmt.Sprintf("http://%s:%d", i.Address, i.Port) }

func (c cluster) instances() []instance { return get[[]instance]("/v1/service/summarizer") }

type taskEvent struct{ Type string }

type taskState struct {
	Events    []taskEvent
	State     string
	Restarts  int
	StartedAt time.Time
}

func (c cluster) task(i instance) taskState {
	return get[struct{ TaskStates map[string]taskState }]("/v1/allocation/" + i.AllocID).TaskStates["vm"]
}

func (c cluster) awaitDeployment(version int) {
	testkit.Eventually(c.t, "the deployment has passed its checks", func() bool {
		deployment := get[struct {
			JobVersion int
			Status     string
		}]("/v1/job/summarizer/deployment")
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
	t.Parallel()
	testkit.Require(t, tool.Nomad)
	if isolated(t, withNodeAddress) {
		wantJobToRun(t, realImage(t))
	}
}

// wantJobToRun runs an image's job on one node, whose address is not loopback.
func wantJobToRun(t *testing.T, image string) {
	c := cluster{t}
	agent := nomadAgent{Name: "only", Address: nodeAddress, Images: filepath.Dir(image), Server: true, Client: true}.start(t)
	c.awaitNodes(1)
	job := run(t, workDir, summarizer(t), "nomad", "--image", image, "--count", "2")
	c.submitText(job)
	c.awaitDeployment(0)
	first := c.instances()
	if len(first) != 2 || first[0].Address != nodeAddress {
		t.Fatalf("the service has %v, want two instances on the node's address", first)
	}
	for _, i := range first {
		wantSummaries(t, i.url())
	}

	t.Log("killing one VM")
	victim := first[0]
	c.killVM(agent, victim)
	answered := awaitAnswer(t, victim)
	testkit.Eventually(t, "Nomad reports the restart", func() bool {
		task := c.task(victim)
		return task.Restarts == 1 && task.State == "running"
	})
	t.Logf("from the task's start to its first answer: %d ms", answered.Sub(c.task(victim).StartedAt).Milliseconds())

	t.Log("rolling out a new version")
	c.submitText(strings.Replace(job, `version = "`, `version = "next-`, 1))
	c.awaitDeployment(1)
	second := c.instances()
	if len(second) != 2 || slices.Contains(first, second[0]) || slices.Contains(first, second[1]) {
		t.Fatalf("the service went from %v to %v, want two new instances", first, second)
	}

	t.Log("stopping the job with a request in flight")
	vms := qemuUnder(t, agent.Process.Pid)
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

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func bootCommand(t testing.TB, image string, flags ...string) *process {
	return start(t, exec.Command(summarizer(t), append([]string{"boot", "--port", "0", "--image", image}, flags...)...))
}

// A child is a process that descends from one that the test started.
type child struct {
	pid     int
	command string
}

// qemuUnder returns the QEMU processes among the descendants of pid.
func qemuUnder(t testing.TB, pid int) (found []child) {
	children := map[int][]child{}
	for line := range strings.Lines(run(t, ".", "ps", "-Awwo", "ppid=,pid=,args=")) {
		var parent int
		c := child{command: line}
		fmt.Sscan(line, &parent, &c.pid)
		children[parent] = append(children[parent], c)
	}
	for queue := children[pid]; len(queue) > 0; queue = append(queue[1:], children[queue[0].pid]...) {
		if strings.Contains(queue[0].command, "qemu-system") {
			found = append(found, queue[0])
		}
	}
	return found
}

// directURL returns where this QEMU itself forwards the guest's port.
func (c child) directURL() string {
	return "http://" + regexp.MustCompile(`hostfwd=tcp:([0-9.:]+)-`).FindStringSubmatch(c.command)[1]
}

func (c child) wantGone(t testing.TB) {
	t.Helper()
	testkit.Eventually(t, "QEMU has ended", func() bool {
		state, _ := output(".", "ps", "-o", "stat=", "-p", fmt.Sprint(c.pid))
		return state == "" || state[0] == 'Z'
	})
}

func TestGuestAnswersAsTheHostDoes(t *testing.T) {
	t.Parallel()
	vm := startVM(t, bootOptions(t))
	for _, language := range []string{"en", "ru", "zh"} {
		wantHostAnswer(t, vm.URL, "summarize", `{"explain":true,"text":`+testkit.JSON(testkit.Document(language, 10_000))+"}")
	}
	wantHostAnswer(t, vm.URL, "compose", `{"document":"---\ntype: t\nn: 1.50\n---\n","db_md":"---\n---\n## Schemas\n### t\n- summary_template: {n} kg"}`)
	wantHostAnswer(t, vm.URL, "digest", `{"source":"box","session":{"key":"k","title":"fix: a","recap":"See /home/dev/x."}}`)
	check(t, vm.Shutdown())
}

func TestBootServesUntilInterrupted(t *testing.T) {
	t.Parallel()
	p := bootCommand(t, realImage(t))
	url := p.awaitURL(t)
	p.await(t, `cold boot under (kvm|hvf|tcg): \d+ ms, \w+ the budget of 500 ms`)
	vm := qemuUnder(t, p.Process.Pid)[0]
	for _, want := range []string{"-smp 1 ", "-m 128M ", "restrict=on", "hostfwd=tcp:127.0.0.1:"} {
		if !strings.Contains(vm.command, want) {
			t.Errorf("QEMU runs without %q: %s", want, vm.command)
		}
	}

	finish := holdRequest(t, url)
	p.signalGroup(syscall.SIGINT)
	finish()
	p.wantExit(t, 0)
	vm.wantGone(t)
}

// holdRequest has the guest accept most of a request. finish sends the rest once the guest is draining.
func holdRequest(t *testing.T, url string) (finish func()) {
	request := testkit.Post("/summarize", storyRequest)
	c := testkit.Open(t, url, request[:len(request)-1])
	testkit.Eventually(t, "the request is accepted", func() bool { return testkit.Metric(t, url, "summarizer_requests_in_flight") == 1 })
	return func() {
		t.Helper()
		testkit.Eventually(t, "the guest drains", func() bool {
			reply, _ := testkit.Do(url, testkit.Get("/readyz"))
			return reply.Status != 200
		})
		c.Want(t, 200, request[len(request)-1:])
		c.Close()
	}
}

func TestQEMUDiesWithItsCommand(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends a child with its parent")
	}
	p := bootCommand(t, realImage(t), "--accel", "tcg")
	p.awaitURL(t)
	vm := qemuUnder(t, p.Process.Pid)[0]
	check(t, p.Process.Kill())
	vm.wantGone(t)
}

func TestGuestThatDies(t *testing.T) {
	t.Parallel()
	realImage(t)
	wantDeathReported(t, buildGuest(t, "./testdata/mortal"))
	wantDeathReported(t, buildGuest(t, "./testdata/mortal", "-tags=loader", "-ldflags=-s -w -E nanos_entry"))
}

func wantDeathReported(t *testing.T, program string) {
	p := bootCommand(t, buildImage(t, program), "--accel", "tcg")
	url := p.awaitURL(t)
	vm := qemuUnder(t, p.Process.Pid)[0]
	testkit.Open(t, url, testkit.Get("/exhaust"))
	p.wantExit(t, 1)
	p.await(t, `(?s)the guest died: [^\n]*out of memory.*the console ends with.*last words.*out of memory`)
	vm.wantGone(t)
	t.Log(p.output())
}

// copyImage returns a copy of the real image with its disk changed. Like an old
// image, the copy has a kernel but no manifest or checksums.
func copyImage(t *testing.T, damage func(disk []byte) []byte) string {
	image := filepath.Join(t.TempDir(), "copy, of.img")
	check(t, os.WriteFile(image, damage(must(os.ReadFile(realImage(t)))(t)), 0o644))
	check(t, os.WriteFile(imagefile.Kernel(image), must(os.ReadFile(imagefile.Kernel(realImage(t))))(t), 0o644))
	return image
}

func TestBootNamesTheCause(t *testing.T) {
	t.Parallel()
	image := realImage(t)
	taken := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())

	tampered := copyImage(t, func(disk []byte) []byte { disk[len(disk)-1]++; return disk })
	check(t, os.WriteFile(imagefile.Checksums(tampered), must(os.ReadFile(imagefile.Checksums(image)))(t), 0o644))

	otherExample := filepath.Join(t.TempDir(), "agent.yaml")
	m := builtInManifest(t)
	m.Examples[0].Response = json.RawMessage(`{"word_count":12345}`)
	check(t, os.WriteFile(otherExample, must(m.YAML())(t), 0o644))

	for want, p := range map[string]*process{
		`the guest started, but answered wrongly: example 1 of summarize: response.word_count: got \d+, want 12345`: bootCommand(t, image, "--manifest", otherExample, "--accel", "tcg"),

		"port " + port + " is already in use": bootCommand(t, image, "--port", port),
		"its checksum is not in":              bootCommand(t, tampered),
		"is damaged .it is cut short":         bootCommand(t, copyImage(t, func(disk []byte) []byte { return disk[:len(disk)/2] })),
		"(?s)the guest died before it answered.*console.*is damaged": bootCommand(t,
			copyImage(t, func(disk []byte) []byte { clear(disk[len(disk)-6<<20:]); return disk }), "--accel", "tcg"),
	} {
		p.wantExit(t, 1)
		p.await(t, want)
	}
}

func TestRunsAreHeldToTheBudget(t *testing.T) {
	t.Parallel()
	for budget, status := range map[int]int{1: 1, 60_000: 0} {
		file := filepath.Join(t.TempDir(), "agent.yaml")
		text := strings.Replace(string(agent.Manifest()), "boot_timeout_ms: 500", fmt.Sprint("boot_timeout_ms: ", budget), 1)
		check(t, os.WriteFile(file, []byte(text), 0o644))
		p := bootCommand(t, realImage(t), "--manifest", file, "--runs", "2", "--json", "--accel", "tcg")
		p.wantExit(t, status)
		var report struct {
			Median       float64 `json:"median_ms"`
			P95          float64 `json:"p95_ms"`
			Budget       int     `json:"budget_ms"`
			Accel, Start string
		}
		check(t, json.Unmarshal([]byte(p.await(t, `\{.*\}`)), &report))
		if report.Median <= 0 || report.P95 < report.Median || report.Budget != budget || report.Accel != "tcg" || report.Start != "cold" {
			t.Errorf("got %+v", report)
		}
	}
}

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// testAgent returns a folder that init has made, with the spec and the function of the agent in testdata/NAME.
func testAgent(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	run(t, ".", summarizer(t), "init", dir, "--source", "..")
	check(t, os.Remove(dir+"/main_test.go"))
	run(t, ".", "cp", "testdata/"+name+"/spec.md", "testdata/"+name+"/main.go", dir)
	return dir
}

// eventsAgent returns the folder of the agent in testdata/events, with that timeout_ms.
func eventsAgent(t *testing.T, timeoutMS string) string {
	dir := testAgent(t, "events")
	run(t, dir, "sed", "-i.old", "s/600000/"+timeoutMS+"/", "spec.md")
	run(t, dir, summarizer(t), "manifest", "generate", "--spec", "spec.md", "--go", "agent.go")
	return dir
}

func eventsImage(t *testing.T, timeoutMS string) string {
	testkit.Require(t, tool.Ops, tool.QEMU)
	dir := eventsAgent(t, timeoutMS)
	run(t, dir, summarizer(t), "image", "--agent", ".")
	return dir + "/dist/events.img"
}

func askCount(t *testing.T, url, name string) int64 {
	return gjson.Get(testkit.Want(t, url, 200, testkit.Post("/tick", "{}")).Body, name).Int()
}

// wantLiveEvents has the function send an event and then wait until its client leaves. So the event can only be seen if it came at once.
func wantLiveEvents(t *testing.T, url string) {
	t.Helper()
	before := askCount(t, url, "ended")
	request := must(http.NewRequest("POST", url+"/tick", strings.NewReader(`{"count":1,"then":"wait"}`)))(t)
	request.Header.Set("Accept", "text/event-stream")
	response := must(verify.Client.Do(request))(t)
	line, _ := bufio.NewReader(response.Body).ReadString('\n')
	response.Body.Close()
	if line != "event: tick\n" || response.ContentLength >= 0 {
		t.Fatalf("the stream starts with %q, and has the length %d", line, response.ContentLength)
	}
	testkit.Eventually(t, "the function's context has ended", func() bool { return askCount(t, url, "ended") == before+1 })
}

func TestEventsOfAProcess(t *testing.T) {
	t.Parallel()
	dir, addr := eventsAgent(t, "600000"), freeAddr(t)
	_, port, _ := strings.Cut(addr, ":")
	run(t, dir, "sed", "-i.old", "s/invoke:/port: "+port+", invoke:/", "spec.md")
	run(t, dir, "sh", "-ec", summarizer(t)+" manifest generate --spec spec.md --go agent.go; go build -o events .")
	start(t, exec.Command(dir+"/events")).await(t, "listening on http://"+addr)
	url := "http://" + addr
	wantLiveEvents(t, url)
	if report := run(t, dir, summarizer(t), "manifest", "verify", url); !strings.Contains(report, "the events of example 1") {
		t.Errorf("the events were not checked:\n%s", report)
	}
	run(t, dir, "sed", "-i.old", "s/name: \"*n\"*$/name: m/", "agent.yaml")
	if report, err := output(dir, summarizer(t), "manifest", "verify", url, "--manifest", "agent.yaml"); err == nil || !strings.Contains(report, "events.tick") {
		t.Errorf("an event of another shape passes:\n%s", report)
	}

	progress := make(chan string, 2)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(summarizer(t), "mcp", "--url", url)}, nil))(t)
	defer session.Close()
	call := &mcp.CallToolParams{Name: "tick", Arguments: json.RawMessage(`{"count":2}`)}
	call.SetProgressToken("mine")
	if result := must(session.CallTool(t.Context(), call))(t); result.IsError {
		t.Fatalf("got %v", result.Content[0])
	}
	if got := <-progress + <-progress; got != `tick {"n":0}tick {"n":1}` {
		t.Errorf("the progress is %s", got)
	}
}

func TestEventsOfAGuest(t *testing.T) {
	t.Parallel()
	image, addr := eventsImage(t, "600000"), freeAddr(t)
	m := must(manifest.Parse("m", must(os.ReadFile(strings.TrimSuffix(image, ".img")+".yaml"))(t)))(t)
	bare := verify.Agent{URL: "http://" + addr, Manifest: m}
	awaitVM(t, ourMachine(image, boot.TCG, addr), bare.URL, bare.Started)
	wantLiveEvents(t, bare.URL)

	url := bootCommand(t, image).awaitURL(t)
	wantLiveEvents(t, url)
	seen := 0
	must(verify.Agent{URL: url, Manifest: m}.Call(t.Context(), m.AllOperations()[0], []byte(`{"count":1e6}`), func(_ string, data []byte) error {
		if seen++; string(data) != fmt.Sprintf(`{"n":%d}`, seen-1) {
			return fmt.Errorf("event %d is %s", seen, data)
		}
		return nil
	}))(t)
	if seen != 1e6 {
		t.Errorf("got %d events, want a million", seen)
	}

	// More clients than the proxy has turns for stop reading an endless stream.
	for range 4 {
		must(testkit.Open(t, url, testkit.Post("/tick", `{"count":1e12}`, "Accept: text/event-stream")).Read(make([]byte, 1)))(t)
	}
	askCount(t, url, "runs")
}

func TestAGuestThatIgnoresItsDeadlineFailsItsHealthCheck(t *testing.T) {
	t.Parallel()
	url := bootCommand(t, eventsImage(t, "1500")).awaitURL(t)
	testkit.Want(t, url, 504, testkit.Post("/tick", `{"then":"wait"}`))
	testkit.Want(t, url, 200, testkit.Get("/healthz"))
	testkit.Want(t, url, 504, testkit.Post("/tick", `{"then":"spin"}`))
	testkit.Eventually(t, "the health check fails", func() bool {
		reply, _ := testkit.Do(url, testkit.Get("/healthz"))
		return reply.Status == 503 && strings.Contains(reply.Body, "deadlines")
	})
}

func TestEventsAndRetriesThroughTraefik(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Traefik)
	image := eventsImage(t, "600000")
	url := bootCommand(t, image, "--snapshot").awaitURL(t) // A cold guest is replaced if its clock is wrong, and its count would start again.
	stateful := filepath.Join(t.TempDir(), "agent.yaml")
	text := must(os.ReadFile(strings.TrimSuffix(image, ".img") + ".yaml"))(t)
	check(t, os.WriteFile(stateful, []byte(strings.Replace(string(text), "[stateless]", "[]", 1)), 0o644))
	for want, flags := range map[int64][]string{3: {"--image", image}, 1: {"--image", image, "--manifest", stateful}} {
		gateway := startTraefik(t, url, run(t, ".", append([]string{summarizer(t), "nomad"}, flags...)...))
		wantLiveEvents(t, gateway)
		before := askCount(t, url, "runs")
		testkit.Want(t, gateway, 500, testkit.Post("/tick", `{"then":"fail"}`))
		if got := askCount(t, url, "runs") - before - 1; got != want {
			t.Errorf("with %v, a failing request ran %d times, want %d", flags, got, want)
		}
	}
}

func TestLargeStreamsThatAreLeftCrowdNobodyOut(t *testing.T) {
	t.Parallel()
	vm := bootCommand(t, eventsImage(t, "600000"))
	url, padding := vm.awaitURL(t), strings.Repeat(" ", 1_900_000)
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			request := must(http.NewRequest("POST", url+"/tick", strings.NewReader(`{"then":"wait"}`+padding)))(t)
			request.Header.Set("Accept", "text/event-stream")
			(&http.Client{Timeout: 300 * time.Millisecond}).Do(request)
		})
	}
	clients.Wait()
	testkit.Want(t, url, 200, testkit.Post("/tick", "{}"+padding))

	testkit.Want(t, url, 500, testkit.Post("/tick", `{"then":"fail"}`))
	vm.await(t, `agent: an operation failed: "as asked"`)
}

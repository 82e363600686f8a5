package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

var full = flag.Bool("full", false, "run the overload test at full size, as make overload does")

// size returns a count for the full run, or for the short one in make test.
func size(fullRun, shortRun int) int {
	if *full {
		return fullRun
	}
	return shortRun
}

// TestOverload throws each kind of load at one VM, which must summarise after each.
func TestOverload(t *testing.T) {
	vm := startVM(t, bootOptions(t))
	step := func(name string, load func(t *testing.T, url string)) {
		if !t.Run(name, func(t *testing.T) {
			defer watchHealth(t, vm.URL)()
			load(t, vm.URL)
			wantSummaries(t, vm.URL)
		}) {
			t.Fatal("stopping after a failure; shutdown says: ", vm.Shutdown())
		}
	}
	step("ordinary documents", ordinaryDocuments)
	for _, worst := range testkit.WorstRequests {
		step(worst.Name, func(t *testing.T, url string) { worstBodies(t, url, worst) })
	}
	step("mixed", mixedBodies)
	step("oversize", oversizeBodies)
	step("idle connections", idleConnections)
	step("slow uploads", slowUploads)
	step("clients that leave", leavingClients)
	step("steady memory", steadyMemory)
	t.Run("stampede", func(t *testing.T) { stampede(t, vm.URL) })
	step("after the stampede", ordinaryDocuments)

	read, binary := must(vm.BytesRead())(t), must(os.Stat(guest(t)))(t).Size()
	t.Logf("the guest read %.1f MB from disk in all, for a binary of %.1f MB", float64(read)/1e6, float64(binary)/1e6)
	if read > 2*binary {
		t.Errorf("that is over twice its size")
	}
	t.Run("power-down", func(t *testing.T) { powerDownUnderLoad(t, vm) })
}

// watchHealth checks /healthz, on new connections, until the function that it returns is called.
func watchHealth(t *testing.T, url string) (stop func()) {
	done, slowest := make(chan struct{}), time.Duration(0)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			start := time.Now()
			if reply, err := testkit.Do(url, testkit.Get("/healthz")); reply.Status != 200 {
				t.Errorf("/healthz: got %d (error %v), want 200", reply.Status, err)
				return
			}
			slowest = max(slowest, time.Since(start))
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
		t.Logf("slowest /healthz: %d ms", slowest.Milliseconds())
	}
}

// atOnce has that many clients each send a request, and counts the statuses. Every client must get an answer.
func atOnce(t *testing.T, url string, clients int, request func(client int) string) map[int]int {
	statuses, failure := tally(t, url, clients, request)
	if failure != nil {
		t.Errorf("%d clients had no proper answer; the last: %v", statuses[0], failure)
	}
	return statuses
}

// tally counts a client with no proper answer as status 0, and returns the last such failure.
func tally(t *testing.T, url string, clients int, request func(client int) string) (statuses map[int]int, failure error) {
	var mu sync.Mutex
	var all sync.WaitGroup
	statuses = map[int]int{}
	for i := range clients {
		all.Go(func() {
			reply, err := testkit.Do(url, request(i))
			if reply.Status == 503 && reply.Header.Get("Retry-After") == "" {
				err = errors.New("503 without Retry-After")
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				failure, reply.Status = err, 0
			}
			statuses[reply.Status]++
		})
	}
	all.Wait()
	t.Logf("%d clients: statuses %v", clients, statuses)
	return statuses, failure
}

func same(request string) func(int) string { return func(int) string { return request } }

func wantAll(t *testing.T, url string, clients, status int, request string) {
	t.Helper()
	if got := atOnce(t, url, clients, same(request))[status]; got != clients {
		t.Errorf("%d of %d clients got %d, want all", got, clients, status)
	}
}

func ordinaryDocuments(t *testing.T, url string) {
	english := testkit.TextRequest(testkit.Document("en", 10_000))
	wantAll(t, url, 64, 200, testkit.Post("/summarize", english))
	wantAll(t, url, 64, 200, testkit.PostChunked("/summarize", english))
	// As Python sends it, with every letter escaped: the largest that 10,000 words get.
	russian := fmt.Sprintf(`{"text":%+q}`, testkit.Document("ru", 10_000))
	wantAll(t, url, 64, 200, testkit.Post("/summarize", russian))
}

func worstBodies(t *testing.T, url string, worst testkit.Worst) {
	request := testkit.Post(worst.Path, worst.Body())
	testkit.Want(t, url, worst.Status, request)
	clients := size(64, 6)
	if got := atOnce(t, url, clients, same(request)); got[worst.Status] == 0 || got[worst.Status]+got[503] != clients {
		t.Errorf("want some %d and the rest 503", worst.Status)
	}
}

// mixedBodies fills every part of the budget at once.
func mixedBodies(t *testing.T, url string) {
	var requests []string
	for _, worst := range testkit.WorstRequests {
		body := worst.Body()
		requests = append(requests, testkit.Post(worst.Path, body), testkit.PostChunked(worst.Path, body))
		if strings.HasPrefix(body, `{"max_words"`) {
			ordinary := testkit.Post(worst.Path, body[:500<<10]+`"}`)
			requests = append(requests, ordinary, ordinary, ordinary, ordinary)
		}
	}
	if atOnce(t, url, size(96, len(requests)), func(i int) string { return requests[i%len(requests)] })[200] == 0 {
		t.Error("no client got 200")
	}
}

// stampede has more clients upload at once than the guest takes connections, so some may be reset.
func stampede(t *testing.T, url string) {
	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 60_000)))
	if got, _ := tally(t, url, size(500, 150), same(request)); got[200] == 0 {
		t.Error("no client got 200")
	}
	testkit.Eventually(t, "its connections have closed", func() bool {
		reply, _ := testkit.Do(url, testkit.Get("/metrics"))
		return strings.Contains(reply.Body, "\nsummarizer_open_connections 1\n")
	})
}

func oversizeBodies(t *testing.T, url string) {
	body := strings.Repeat(" ", 2*capacity.MaxBodyBytes)
	wantAll(t, url, size(16, 2), 413, testkit.Post("/summarize", body))
	wantAll(t, url, size(16, 2), 413, testkit.Announce("/summarize", len(body), "Expect: 100-continue"))
	wantAll(t, url, 2, 413, testkit.PostChunked("/summarize", body))
}

func idleConnections(t *testing.T, url string) {
	var last *testkit.Conn
	for range size(1000, 300) {
		last = testkit.Open(t, url, "")
	}
	wantSummaries(t, url)
	if *full {
		last.WantClosed(t)
	}
}

func slowUploads(t *testing.T, url string) {
	var slow []*testkit.Conn
	for i := range 48 {
		// Announced only, or sent far enough to hold memory: an ordinary share, or the large one.
		sent, announced := []int{1, 20 << 10, 20 << 10}[i%3], []int{capacity.MaxBodyBytes, 60 << 10, capacity.MaxBodyBytes}[i%3]
		slow = append(slow, testkit.Open(t, url, testkit.Announce("/summarize", announced)+strings.Repeat(" ", sent)))
	}
	wantSummaries(t, url)
	for _, c := range slow {
		if reply, err := c.Receive(); reply.Status != 408 && reply.Status != 503 {
			t.Errorf("a stalled upload got %d (error %v), want 408 or 503", reply.Status, err)
		}
		c.Close()
	}
}

func leavingClients(t *testing.T, url string) {
	body := `{"max_words":1e9,"explain":true,"text":` + testkit.JSON(testkit.Document("en", 60_000)) + "}"
	request := testkit.Post("/summarize", body, "Accept: text/event-stream")
	for range size(32, 4) {
		testkit.Open(t, url, request[:len(request)/2]).Close()
		c := testkit.Open(t, url, request)
		must(c.Read(make([]byte, 100)))(t)
		c.Close()
	}
	testkit.Eventually(t, "no request is in flight", func() bool { return testkit.Metric(t, url, "summarizer_requests_in_flight") == 0 })
	// The largest request needs the whole budget, so it shows that none has leaked.
	for _, worst := range testkit.WorstRequests {
		if strings.Contains(worst.Name, "explain") {
			testkit.Want(t, url, 200, testkit.Post(worst.Path, worst.Body()))
		}
	}
}

func steadyMemory(t *testing.T, url string) {
	const clients, rounds = 4, 10
	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 500)))
	requests := size(20_000, 2000)
	var live []float64
	for range rounds {
		var all sync.WaitGroup
		for range clients {
			c := testkit.Open(t, url, "")
			all.Go(func() {
				defer c.Close()
				for range requests / clients / rounds {
					if reply, err := c.Exchange(request); reply.Status != 200 {
						t.Errorf("got %d (error %v), want 200", reply.Status, err)
						return
					}
				}
			})
		}
		all.Wait()
		live = append(live, testkit.Metric(t, url, "summarizer_heap_live_bytes")/1e6)
	}
	t.Logf("live heap after each %d requests, in MB: %.2f", requests/rounds, live)
	// Earlier steps' pools are still emptying at the start, so growth is measured from the least.
	if growth := live[rounds-1] - slices.Min(live); growth > 0.5 {
		t.Errorf("the live heap grew by %.2f MB", growth)
	}
}

// powerDownUnderLoad presses the power button once the guest has accepted a request from every client.
func powerDownUnderLoad(t *testing.T, vm *boot.VM) {
	const clients = 64
	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 10_000)))
	begun := len(request) - 1000
	var conns []*testkit.Conn
	for range clients {
		conns = append(conns, testkit.Open(t, vm.URL, ""))
	}
	for _, c := range conns {
		check(t, c.Send(request[:begun]))
	}
	testkit.Eventually(t, "all are accepted", func() bool { return testkit.Metric(t, vm.URL, "summarizer_requests_in_flight") == clients })

	pressed, down := time.Now(), make(chan error)
	go func() { down <- vm.Shutdown() }()
	statuses := make(chan int)
	for _, c := range conns {
		go func() {
			defer c.Close()
			reply, _ := c.Exchange(request[begun:])
			statuses <- reply.Status
		}()
	}
	got := map[int]int{}
	for range clients {
		got[<-statuses]++
	}
	check(t, <-down)
	t.Logf("statuses %v; QEMU ended after %d ms", got, time.Since(pressed).Milliseconds())
	if got[200] == 0 || got[200]+got[503] != clients {
		t.Error("want 200 for all, or 503 for those that the drain had no time for")
	}
}

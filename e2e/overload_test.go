package e2e

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// A load is one way to overload an agent. After each, the agent must summarise as the host does.
type load struct {
	name string
	run  func(t *testing.T, url string)
}

// commonLoads are those that the guest must bear with or without boot in front of it.
func commonLoads() []load {
	loads := []load{{"ordinary documents", ordinaryDocuments}}
	for _, worst := range testkit.WorstRequests {
		loads = append(loads, load{worst.Name, func(t *testing.T, url string) { worstBodies(t, url, worst) }})
	}
	return append(loads, load{"oversize", oversizeBodies}, load{"slow uploads", slowUploads}, load{"clients that leave", leavingClients})
}

// bear throws each load at one VM, and watches /healthz throughout.
func bear(t *testing.T, url string, healthLimit time.Duration, loads ...load) {
	for _, l := range loads {
		if !t.Run(l.name, func(t *testing.T) {
			defer watchHealth(t, url, healthLimit)()
			l.run(t, url)
			wantSummaries(t, url)
		}) {
			t.FailNow()
		}
	}
}

// noLimit is for a health check that must be answered, however slowly.
const noLimit = time.Hour

// TestOverloadOfTheGuest goes straight to QEMU's port, as a scheduler's clients do.
func TestOverloadOfTheGuest(t *testing.T) {
	requireFull(t, "overload")
	vm := startBareVM(t, realImage(t), boot.TCG)
	bear(t, vm.url, noLimit, commonLoads()...)
	bear(t, vm.url, noLimit,
		load{"mixed", mixedBodies},
		load{"steady memory", steadyMemory},
		load{"paused", func(t *testing.T, url string) { pausedGuest(t, url, vm.Pid(), 64) }},
		load{"busy clients", func(t *testing.T, url string) { busyClients(t, url, 96, 15*time.Second) }},
	)
	// Past the connections that it keeps, the guest only promises to live, and to serve again.
	t.Run("idle connections", func(t *testing.T) { idleConnections(t, vm.url) })
	t.Run("stampede", func(t *testing.T) {
		if got, _ := tally(t, vm.url, 500, same(largeRequest)); got[200] == 0 {
			t.Error("no client got 200")
		}
	})
	testkit.Eventually(t, "the connections have closed", func() bool {
		reply, _ := testkit.Do(vm.url, testkit.Get("/metrics"))
		return strings.Contains(reply.Body, "\nsummarizer_open_connections 1\n")
	})
	bear(t, vm.url, noLimit, load{"afterwards", ordinaryDocuments})

	read, binary := must(vm.BytesRead())(t), must(os.Stat(guest(t)))(t).Size()
	t.Logf("the guest read %.1f MB from disk in all, for a binary of %.1f MB", float64(read)/1e6, float64(binary)/1e6)
	if read > 2*binary {
		t.Errorf("that is over twice its size")
	}
	t.Run("power-down", func(t *testing.T) { powerDownUnderLoad(t, vm) })
}

// TestGuestDefendsItself is the short form of that.
func TestGuestDefendsItself(t *testing.T) {
	t.Parallel()
	vm := startBareVM(t, realImage(t), boot.TCG)
	for _, worst := range testkit.WorstRequests {
		testkit.Want(t, vm.url, worst.Status, testkit.Post(worst.Path, worst.Body()))
	}
	wantAll(t, vm.url, 16, 200, testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 10_000))))
	wantAll(t, vm.url, 2, 413, testkit.Post("/summarize", strings.Repeat(" ", 2*capacity.MaxBodyBytes)))
}

// someWorstRequests returns every tenth of the worst requests. All of them take minutes under emulation,
// so make test sends them all to one machine, and make overload sends them all to each.
func someWorstRequests() (some []testkit.Worst) {
	for group := range slices.Chunk(testkit.WorstRequests, 10) {
		some = append(some, group[0])
	}
	return some
}

// watchHealth checks /healthz, on new connections, until the function that it returns is called.
func watchHealth(t *testing.T, url string, limit time.Duration) (stop func()) {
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
		if slowest > limit {
			t.Errorf("that is over %s", limit)
		}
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
	const clients = 64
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
	if atOnce(t, url, 96, func(i int) string { return requests[i%len(requests)] })[200] == 0 {
		t.Error("no client got 200")
	}
}

func oversizeBodies(t *testing.T, url string) {
	body := strings.Repeat(" ", 2*capacity.MaxBodyBytes)
	wantAll(t, url, 16, 413, testkit.Post("/summarize", body))
	wantAll(t, url, 16, 413, testkit.Announce("/summarize", len(body), "Expect: 100-continue"))
	wantAll(t, url, 2, 413, testkit.PostChunked("/summarize", body))
}

func idleConnections(t *testing.T, url string) {
	var last *testkit.Conn
	for range 1000 {
		last = testkit.Open(t, url, "")
	}
	testkit.Eventually(t, "the agent answers", func() bool {
		reply, _ := testkit.Do(url, testkit.Post("/summarize", storyRequest))
		return reply.Status == 200
	})
	last.WantClosed(t)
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
	for range 32 {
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
	const requests = 20_000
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
// The manual says that each is finished, or refused once 1.8 s have passed, and that the VM ends within 3 s.
func powerDownUnderLoad(t *testing.T, vm bareVM) {
	const clients, patience, deadline = 64, 1800 * time.Millisecond, 3 * time.Second
	request := testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 10_000)))
	begun := len(request) - 1000
	var conns []*testkit.Conn
	for range clients {
		conns = append(conns, testkit.Open(t, vm.url, ""))
	}
	for _, c := range conns {
		check(t, c.Send(request[:begun]))
	}
	testkit.Eventually(t, "all are accepted", func() bool { return testkit.Metric(t, vm.url, "summarizer_requests_in_flight") == clients })

	pressed := time.Now()
	check(t, vm.PowerDown())
	var finished atomic.Int64
	var all sync.WaitGroup
	for _, c := range conns {
		all.Go(func() {
			defer c.Close()
			reply, err := c.Exchange(request[begun:])
			if reply.Status == 200 {
				finished.Add(1)
			} else if after := time.Since(pressed); reply.Status != 503 || after < patience {
				t.Errorf("got %d (error %v) after %s, want 200, or 503 after %s", reply.Status, err, after, patience)
			}
		})
	}
	all.Wait()
	<-vm.Exited()
	took := time.Since(pressed)
	t.Logf("%d of %d were finished; QEMU ended after %d ms", finished.Load(), clients, took.Milliseconds())
	if finished.Load() == 0 || took > deadline {
		t.Errorf("want some finished, and QEMU ended within %s", deadline)
	}
}

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// These are the times that the manual states for an agent behind boot.
const (
	answerLimit = 30 * time.Second
	healthLimit = 2 * time.Second
)

// largeRequest has some 400 KB.
var largeRequest = testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 60_000)))

// TestOverloadThroughBoot holds boot to its promise to a crowd, beside two programs that take all the CPU they can.
func TestOverloadThroughBoot(t *testing.T) {
	requireFull(t, "overload")
	p := bootCommand(t, realImage(t), "--accel", "tcg")
	url := p.awaitURL(t)
	vm := qemuUnder(t, p.Process.Pid)[0]
	bear(t, url, healthLimit, load{"ordinary documents", ordinaryDocuments}, load{"idle connections", idleConnections})
	for range 2 {
		start(t, exec.Command("sh", "-c", "while :; do :; done"))
	}
	bear(t, url, healthLimit,
		load{"stampede", func(t *testing.T, url string) { stampede(t, url, 1000, answerLimit) }},
		load{"mixed", mixedBodies},
		load{"oversize", oversizeBodies},
		load{"slow uploads", slowUploads},
		load{"clients that leave", leavingClients},
		load{"abandoned work", func(t *testing.T, url string) { abandonedWork(t, url, vm.pid) }},
		load{"256 busy clients", func(t *testing.T, url string) { busyClients(t, url, 256, 15*time.Second) }},
		load{"1,000 busy clients", func(t *testing.T, url string) { busyClients(t, url, 1000, 30*time.Second) }},
	)
	bear(t, url, noLimit, load{"paused", func(t *testing.T, url string) { pausedGuest(t, url, vm.pid, 150) }})
	t.Run("SIGTERM", func(t *testing.T) { terminateUnderLoad(t, p) })
}

// TestCrowd is the short form of that, with no limits on time.
func TestCrowd(t *testing.T) {
	t.Parallel()
	p := bootCommand(t, realImage(t), "--accel", "tcg")
	bear(t, p.awaitURL(t), noLimit, load{"stampede", func(t *testing.T, url string) { stampede(t, url, 150, noLimit) }})
	terminateUnderLoad(t, p)
}

func stampede(t *testing.T, url string, clients int, limit time.Duration) {
	start := time.Now()
	if got := atOnce(t, url, clients, same(largeRequest)); got[200] == 0 || got[200]+got[503] != clients {
		t.Errorf("want some 200 and the rest 503")
	}
	took := time.Since(start)
	t.Logf("the last was answered after %.1f s", took.Seconds())
	if took > limit {
		t.Errorf("that is over %s", limit)
	}
}

// abandonedWork has 60 clients send large requests and leave. The guest is paused meanwhile, so that all have left before it starts.
func abandonedWork(t *testing.T, url string, qemuPid int) {
	const clients, answered = 60, `summarizer_requests_total{route="/summarize",status="200"}`
	before := testkit.Metric(t, url, answered)
	check(t, syscall.Kill(qemuPid, syscall.SIGSTOP))
	for range clients {
		testkit.Open(t, url, largeRequest).Close()
	}
	check(t, syscall.Kill(qemuPid, syscall.SIGCONT))
	start := time.Now()
	wantSummaries(t, url)
	waited := time.Since(start)
	testkit.Eventually(t, "no request is in flight", func() bool { return testkit.Metric(t, url, "summarizer_requests_in_flight") == 0 })
	computed := testkit.Metric(t, url, answered) - before - 1
	t.Logf("%v of %d were computed; the next client waited %d ms", computed, clients, waited.Milliseconds())
	if computed > float64(capacity.For(128).Proxied) {
		t.Error("want only those that had already reached the guest")
	}
}

// A busyClient sends requests on a kept connection, and connects again when it is told to close.
type busyClient struct {
	url  string
	conn *testkit.Conn
}

var shortRequest = testkit.Post("/summarize", testkit.TextRequest(testkit.Document("en", 500)))

func (c *busyClient) ask() (reply testkit.Reply, err error) {
	if c.conn == nil {
		if c.conn, err = testkit.Dial(c.url); err != nil {
			return reply, err
		}
	}
	if reply, err = c.conn.Exchange(shortRequest); reply.Closes {
		c.close()
	}
	if err == nil && reply.Status != 200 && reply.Status != 503 {
		err = fmt.Errorf("got %d %s", reply.Status, reply.Body)
	}
	return reply, err
}

func (c *busyClient) close() {
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

// busyClients keeps that many clients asking without pause. None may fail, wait too long, or go without a summary.
func busyClients(t *testing.T, url string, clients int, duration time.Duration) {
	end := time.Now().Add(duration)
	served, slowest := make([]int, clients), make([]time.Duration, clients)
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			c := busyClient{url: url}
			defer c.close()
			for start := time.Now(); start.Before(end); start = time.Now() {
				reply, err := c.ask()
				if err != nil {
					t.Errorf("client %d: %v", i, err)
					return
				}
				if reply.Status == 200 {
					served[i]++
				}
				slowest[i] = max(slowest[i], time.Since(start))
			}
		})
	}
	all.Wait()
	t.Logf("each client got %d to %d summaries; the slowest answer took %.1f s", slices.Min(served), slices.Max(served), slices.Max(slowest).Seconds())
	if slices.Min(served) == 0 || slices.Max(slowest) > answerLimit {
		t.Errorf("want a summary for each, and every answer within %s", answerLimit)
	}
}

// pausedGuest stops QEMU for longer than a client may stall, while clients that send everything at once are under way.
func pausedGuest(t *testing.T, url string, qemuPid, clients int) {
	var pause sync.WaitGroup
	defer pause.Wait()
	pause.Go(func() {
		time.Sleep(500 * time.Millisecond)
		syscall.Kill(qemuPid, syscall.SIGSTOP)
		time.Sleep(6 * time.Second)
		syscall.Kill(qemuPid, syscall.SIGCONT)
	})
	stampede(t, url, clients, noLimit)
}

// terminateUnderLoad stops boot under 200 busy clients. Each request is answered, until the port refuses to connect.
func terminateUnderLoad(t *testing.T, p *process) {
	const clients = 200
	url := p.awaitURL(t)
	var started, all sync.WaitGroup
	started.Add(clients)
	for range clients {
		all.Go(func() {
			c := busyClient{url: url}
			defer c.close()
			_, err := c.ask()
			started.Done()
			for end := time.Now().Add(time.Minute); err == nil && time.Now().Before(end); {
				_, err = c.ask()
			}
			if !errors.Is(err, syscall.ECONNREFUSED) {
				t.Errorf("a client ended with %v, want a refused connection", err)
			}
		})
	}
	started.Wait()
	p.signalGroup(syscall.SIGTERM)
	all.Wait()
	p.wantExit(t, 0)
}

package e2e

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// withBridge gives the test's own namespace, which is the first host, a network for the others to join.
const withBridge = "ip link add br0 type bridge && ip addr add " + nodeAddress + "/24 dev br0 && ip link set br0 up"

// A node is a Nomad client in a network namespace of its own.
type node struct {
	agent *process
	link  string // its cable's end at the bridge
}

func startNode(t *testing.T, name, address string) node {
	join := `until ip link show eth0 >/dev/null 2>&1; do sleep 0.1; done; ip link set lo up && ip addr add ` + address + `/24 dev eth0 && ip link set eth0 up && exec "$@"`
	n := node{nomadAgent{Name: name, Address: address, Images: "/none", Client: true}.start(t, "--net", "sh", "-c", join, "sh"), name}
	pid := fmt.Sprint(n.agent.Process.Pid)
	testkit.Eventually(t, "the node has its own namespace", func() bool {
		return must(os.Readlink("/proc/"+pid+"/ns/net"))(t) != must(os.Readlink("/proc/self/ns/net"))(t)
	})
	run(t, ".", "ip", "link", "add", n.link, "type", "veth", "peer", "name", "eth0", "netns", pid)
	run(t, ".", "ip", "link", "set", n.link, "master", "br0", "up")
	return n
}

// startGateway runs Traefik with the manual's configuration, and returns a client that trusts its certificate.
func startGateway(t *testing.T) *http.Client {
	dir := t.TempDir()
	run(t, ".", "cp", "../docs/deploy/traefik.yaml", "../docs/deploy/traefik-dynamic.yaml", dir)
	// The standard library's test certificate is good for the names under example.com.
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key := must(x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey))(t)
	check(t, os.WriteFile(dir+"/key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	check(t, os.WriteFile(dir+"/cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o644))
	cmd := exec.Command("traefik", "--configfile", "traefik.yaml")
	cmd.Dir = dir
	traefik := start(t, cmd)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(traefik.output())
		}
	})
	return &http.Client{Timeout: time.Minute, Transport: &http.Transport{
		TLSClientConfig:     donor.Client().Transport.(*http.Transport).TLSClientConfig,
		MaxIdleConnsPerHost: 16,
		DialContext: func(_ context.Context, network, _ string) (net.Conn, error) {
			return net.Dial(network, nodeAddress+":443")
		},
	}}
}

// askGateway sends the nth request of the stream, and holds the answer to the host's.
func askGateway(gateway *http.Client, n int) error {
	body := fmt.Sprintf(`{"max_words":%d,"text":%s}`, 20+n%50, testkit.JSON(testkit.Document("en", 300+n%700)))
	want, err := agent.Call("summarize", []byte(body))
	if err != nil {
		return err
	}
	request, err := http.NewRequest("POST", "https://summarizer.example.com/summarize", strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+testkit.Token)
	response, err := gateway.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Equal(got, want) {
		err = fmt.Errorf("got %d and %.100q", response.StatusCode, got)
	}
	return err
}

// underLoad sends twenty requests a second through the gateway until the event is over, for at most five minutes.
func underLoad(t *testing.T, gateway *http.Client, name string, event func()) {
	const interval, maxRequests = 50 * time.Millisecond, 6000
	var mu sync.Mutex
	var times []time.Duration
	var requests sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer requests.Wait()
	defer stop()
	requests.Go(func() {
		for n := 0; n < maxRequests && ctx.Err() == nil; n++ {
			requests.Go(func() {
				start := time.Now()
				if err := askGateway(gateway, n); err != nil {
					t.Errorf("%s: request %d failed: %v", name, n, err)
				}
				mu.Lock()
				defer mu.Unlock()
				times = append(times, time.Since(start))
			})
			time.Sleep(interval)
		}
	})
	time.Sleep(time.Second) // The event must meet a stream that is already flowing.
	start := time.Now()
	event()
	took := time.Since(start)
	time.Sleep(time.Second)
	stop()
	requests.Wait()
	t.Logf("%s: recovered in %.1f s; %d requests, the slowest in %.1f s", name, took.Seconds(), len(times), slices.Max(times).Seconds())
}

// awaitCopies waits until the service has that many instances, and each is ready.
func (c cluster) awaitCopies(count int) (copies []instance) {
	testkit.Eventually(c.t, fmt.Sprint(count, " copies are ready"), func() bool {
		copies = c.instances()
		return len(copies) == count && !slices.ContainsFunc(copies, func(i instance) bool { return !i.isReady() })
	})
	return copies
}

func (i instance) isReady() bool {
	response, err := (&http.Client{Timeout: 250 * time.Millisecond}).Get(i.url() + "/readyz")
	if err == nil {
		response.Body.Close()
	}
	return err == nil && response.StatusCode == 200
}

// TestCluster has three hosts. The first has the Nomad server, Traefik, a folder of images and the clients.
func TestCluster(t *testing.T) {
	requireFull(t, "cluster")
	testkit.Require(t, tool.Nomad, tool.Traefik)
	if !isolated(t, withBridge) {
		return
	}
	c, images := cluster{t}, t.TempDir()
	files := &http.Server{Handler: http.FileServer(http.Dir(images))}
	go files.Serve(must(net.Listen("tcp", nodeAddress+":8000"))(t))
	defer files.Close()
	build := func(folder, program string, flags ...string) {
		run(t, workDir, append([]string{summarizer(t), "image", "--agent", program, "--out", filepath.Join(images, folder, "summarizer.img")}, flags...)...)
	}
	jobFor := func(folder string, count int, flags ...string) string {
		return run(t, workDir, append([]string{summarizer(t), "nomad", "--image", filepath.Join(images, folder, "summarizer.img"),
			"--url", "http://" + nodeAddress + ":8000/" + folder, "--count", fmt.Sprint(count)}, flags...)...)
	}
	deploy := func(folder string, count int) { c.submitText(jobFor(folder, count)) }
	build("first", guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash)
	build("second", guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash)
	build("broken", buildGuest(t, "./testdata/empty")) // With a token, image would try this program, and refuse it.

	nomadAgent{Name: "server", Address: nodeAddress, Images: "/none", Server: true}.start(t)
	testkit.Eventually(t, "the server can register nodes", func() bool { return len(get[[]struct{}]("/v1/operator/keyring/keys")) > 0 })
	nodes := map[string]node{"192.0.2.2": startNode(t, "node2", "192.0.2.2"), "192.0.2.3": startNode(t, "node3", "192.0.2.3")}
	c.awaitNodes(2)
	gateway := startGateway(t)
	deploy("first", 2)
	c.awaitDeployment(0)
	testkit.Eventually(t, "the gateway answers", func() bool { return askGateway(gateway, 0) == nil })
	wantSpread := func(copies []instance) {
		t.Helper()
		if !slices.ContainsFunc(copies, func(i instance) bool { return i.Address != copies[0].Address }) {
			t.Errorf("the copies are all on one node: %v", copies)
		}
	}
	copies := c.awaitCopies(2)
	wantSpread(copies)

	underLoad(t, gateway, "a VM is killed", func() {
		c.killVM(nodes[copies[0].Address].agent, copies[0])
		c.awaitCopies(2)
	})
	underLoad(t, gateway, "a new image is rolled out", func() {
		deploy("second", 2)
		c.awaitDeployment(1)
		old := copies
		if copies = c.awaitCopies(2); slices.Contains(old, copies[0]) || slices.Contains(old, copies[1]) {
			t.Errorf("the copies went from %v to %v, want two new ones", old, copies)
		}
	})
	wantSpread(copies)
	underLoad(t, gateway, "a broken image is reverted", func() {
		deploy("broken", 2)
		c.awaitDeployment(3) // Version 2 fails, and Nomad makes version 3 of the last good one.
		c.awaitCopies(2)
		if job := testkit.Want(t, nomadURL, 200, testkit.Get("/v1/job/summarizer")).Body; !strings.Contains(job, "/second/summarizer.img") {
			t.Errorf("the job was not reverted: %s", job)
		}
	})
	// The copies of two jobs overlap in a rollout, and their tags then differ. Each job has another image, or its copies would be updated in place.
	stateful := filepath.Join(t.TempDir(), "agent.yaml")
	check(t, os.WriteFile(stateful, regexp.MustCompile(`(?m)^ *- stateless\n|stateless, |, stateless`).ReplaceAll(agent.Manifest(), nil), 0o644))
	job := jobFor("second", 2)
	for i, change := range []struct{ name, job string }{
		{"an earlier release's job is run", strings.Replace(jobFor("first", 2), "summarizer-repeat.", "summarizer.", 1)},
		{"it is upgraded", job},
		{"the agent stops being stateless", jobFor("first", 2, "--manifest", stateful)},
		{"such an agent is rolled out", jobFor("second", 2, "--manifest", stateful)},
	} {
		underLoad(t, gateway, change.name, func() {
			c.submitText(change.job)
			c.awaitDeployment(4 + i)
			copies = c.awaitCopies(2)
		})
	}
	// A request that is in such an agent when it dies is lost, so the stream starts just afterwards.
	c.killVM(nodes[copies[0].Address].agent, copies[0])
	underLoad(t, gateway, "a copy of such an agent is replaced", func() {
		testkit.Eventually(t, "the dead copy is withdrawn", func() bool { return !slices.Contains(c.instances(), copies[0]) })
		c.awaitCopies(2)
	})
	underLoad(t, gateway, "such an agent gains a copy", func() {
		c.submitText(jobFor("second", 3, "--manifest", stateful))
		c.awaitDeployment(8)
		c.awaitCopies(3)
	})
	underLoad(t, gateway, "it is stateless again", func() {
		deploy("first", 2)
		c.awaitDeployment(9)
		c.awaitCopies(2)
	})
	underLoad(t, gateway, "two copies become four", func() {
		deploy("first", 4)
		c.awaitDeployment(10)
		copies = c.awaitCopies(4)
	})
	wantSpread(copies)
	underLoad(t, gateway, "a node is lost", func() {
		// The cable goes first, so that nothing tells the gateway or the server.
		lost := nodes[copies[0].Address]
		run(t, ".", "ip", "link", "set", lost.link, "down")
		lost.agent.signalGroup(syscall.SIGKILL)
		c.awaitCopies(4)
	})

	// A file that is not the one that the job was made for is never started.
	c.submit("--image", filepath.Join(images, "first", "summarizer.img"), "--url", "http://"+nodeAddress+":8000/broken", "--count", "4")
	testkit.Eventually(t, "a node refuses the download", func() bool {
		return strings.Contains(testkit.Want(t, nomadURL, 200, testkit.Get("/v1/job/summarizer/allocations")).Body, "Checksums did not match")
	})
}

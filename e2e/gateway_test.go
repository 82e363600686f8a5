package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

const gatewayRoute = `http:
  routers: {agent: {rule: "PathPrefix(` + "`/`" + `)", service: agent, middlewares: [%s]}}
  services: {agent: {loadBalancer: {servers: [{url: %q}]}}}
`

// TestClusterGatewayRetriesAfterAPrompt has a copy die between the first byte of an answer and the rest.
// The copy is a stand-in, since TestCluster can hit that moment in a real guest only by chance.
func TestClusterGatewayRetriesAfterAPrompt(t *testing.T) {
	requireFull(t, "cluster")
	testkit.Require(t, tool.Traefik)
	var posts atomic.Int64
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		if r.Method != "POST" || posts.Add(1) > 1 {
			return
		}
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			io.WriteString(conn, "H")
			conn.Close()
		}
	}))
	defer standIn.Close()

	gateway := startTraefik(t, standIn.URL, run(t, ".", summarizer(t), "nomad", "--image", realImage(t)))
	testkit.Want(t, gateway, 200, testkit.Post("/summarize", documentRequest))
	if got := posts.Load(); got != 2 {
		t.Errorf("the request was sent %d times, want 2", got)
	}
}

// TestClusterGatewayOutwaitsABoot has a copy hang up on every request for a second, as QEMU does until its guest listens.
// The gateway cannot tell that from a crash, so its three tries must not all fall in that time.
func TestClusterGatewayOutwaitsABoot(t *testing.T) {
	requireFull(t, "cluster")
	testkit.Require(t, tool.Traefik)
	firstPost := sync.OnceValue(time.Now)
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		if r.Method == "POST" && time.Since(firstPost()) < time.Second {
			panic(http.ErrAbortHandler)
		}
	}))
	defer standIn.Close()

	gateway := startTraefik(t, standIn.URL, run(t, ".", summarizer(t), "nomad", "--image", realImage(t)))
	testkit.Want(t, gateway, 200, testkit.Post("/summarize", documentRequest))
}

// startTraefik puts Traefik before an agent, with the manual's middlewares as a Nomad job's tags choose them, and returns its URL.
func startTraefik(t *testing.T, agentURL, job string) string {
	dir, addr := t.TempDir(), freeAddr(t)
	run(t, ".", "cp", "../docs/deploy/traefik-dynamic.yaml", dir)
	middlewares := regexp.MustCompile(`middlewares=(.*)"`).FindStringSubmatch(job)[1]
	check(t, os.WriteFile(dir+"/route.yaml", fmt.Appendf(nil, gatewayRoute, middlewares, agentURL), 0o644))
	start(t, exec.Command(tool.Traefik.Program, "--global.checknewversion=false", "--entrypoints.web.address="+addr, "--providers.file.directory="+dir))
	testkit.Eventually(t, "the gateway answers", func() bool {
		reply, _ := testkit.Do("http://"+addr, testkit.Get("/healthz"))
		return reply.Status == 200
	})
	return "http://" + addr
}

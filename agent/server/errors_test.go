package server

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestOperationMayGiveAnyErrorStatus(t *testing.T) {
	url := start(t, nil).url
	for asked, want := range map[int]int{415: 415, 418: 418, 599: 599, 200: 500, 600: 500, -1: 500} {
		testkit.Want(t, url, want, testkit.Post("/fail", fmt.Sprintf(`{"status":%d}`, asked)))
	}
	if got := testkit.Metric(t, url, `echo_agent_requests_total{route="/fail",status="418"}`); got != 1 {
		t.Errorf("418 was counted %v times", got)
	}
}

func TestPanicCostsOneRequest(t *testing.T) {
	var log bytes.Buffer
	r := startServer(t, newEcho(t, nil, &log))
	large := story("") + strings.Repeat(" ", ordinaryBodyBytes*3)
	for range 3 { // These would use up the budget, if it were not given back.
		testkit.Want(t, r.url, 500, testkit.Post("/fail", large))
	}
	testkit.Want(t, r.url, 200, testkit.Post("/", large))
	r.stop()
	if text := log.String(); !strings.Contains(text, "panic") || strings.Contains(text, "harbour") {
		t.Errorf("the log should have the panic and none of the text:\n%s", text)
	}
}

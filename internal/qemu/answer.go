package qemu

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// retryRefused is the pause after the guest's network refuses a request. It is long because
	// asking slows the guest, and the line that the guest prints once it listens cuts it short.
	retryRefused = 100 * time.Millisecond
	// retryUnanswered is when to try beside a request that may be lost, as one sent before that network is up is.
	retryUnanswered = 250 * time.Millisecond

	// probeRequest has room for any one of its sentences, and never for two.
	probeRequest = `{"max_words":12,"text":"The harbour bridge will close for repairs in March. ` +
		`Repairs to the bridge should take about six weeks. ` +
		`A ferry will cross the harbour until the bridge opens again."}`
)

var errNoAnswer = errors.New("no answer")

// Client reaches guests: directly, whatever proxy is set, and on a new connection each time.
var Client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// FreePort returns port if it is free on 127.0.0.1, or any free port for 0.
func FreePort(port int) (int, error) {
	ln, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return 0, err
	}
	defer ln.Close()
	return ln.Addr().(*net.TCPAddr).Port, nil
}

// AwaitAnswer returns the time from QEMU's start to the first summary from url. A forwarded
// port accepts connections long before the guest does, so nothing less shows that it is up.
// On any error QEMU is ended.
func (p *Process) AwaitAnswer(ctx context.Context, url string, timeout time.Duration) (time.Duration, error) {
	probes, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	results := make(chan error)
	retry := time.NewTimer(0)
	for {
		select {
		case <-retry.C:
		case <-p.console.line: // the guest has got further, so it is worth asking at once
			if strings.Contains(p.console.String(), "KVM internal error") { // QEMU pauses rather than exits
				return 0, p.Failure("KVM cannot run the guest on this host")
			}
		case err := <-results:
			if err == nil {
				return time.Since(p.Started), nil
			}
			if err != errNoAnswer {
				return 0, p.Failure(err.Error())
			}
			retry.Reset(retryRefused)
			continue
		case <-p.exited:
			return 0, p.Failure("the guest died before it answered")
		case <-probes.Done():
			err := p.Failure(fmt.Sprintf("the guest gave no answer in %s", timeout))
			return 0, cmp.Or(context.Cause(ctx), err)
		}
		retry.Reset(retryUnanswered)
		go func() {
			select {
			case results <- probe(probes, url):
			case <-probes.Done():
			}
		}()
	}
}

// probe returns nil if url summarises the probe's text, and errNoAnswer if nothing answers.
func probe(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(probeRequest))
	if err != nil {
		return err
	}
	response, err := Client.Do(request)
	if err != nil {
		return errNoAnswer
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	if err != nil {
		return errNoAnswer
	}
	var answer struct{ Summary string }
	json.Unmarshal(body, &answer)
	if response.StatusCode != http.StatusOK || !strings.HasSuffix(answer.Summary, ".") || !strings.Contains(probeRequest, answer.Summary) {
		return fmt.Errorf("POST %s gave %s and %.200q, want a summary", url, response.Status, body)
	}
	return nil
}

// Package protocol states what a client can expect of an agent over HTTP: the refusals, request ids,
// timeouts and open routes. The guest's server and the proxy of `summarizer boot` both follow it,
// so a client sees the same behaviour with the proxy and without.
package protocol

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	// HeaderTimeout is how long a client has to start its first request, and to finish any header.
	HeaderTimeout = 10 * time.Second
	// IdleTimeout is how long a connection is kept open between requests.
	IdleTimeout = 60 * time.Second
	// StallTimeout is how long a client may stop sending a body or reading an answer.
	StallTimeout = 5 * time.Second
	// MinBytesPerSecond is the slowest that a body or an answer may move, since either holds memory.
	MinBytesPerSecond = 16 << 10
	// QueueTimeout is the longest that a request waits in a queue before it is refused as [Full].
	QueueTimeout = 20 * time.Second
	// LingerTimeout is how long the rest of a refused upload is read and discarded. Closing a
	// connection with unread input would reset it, and the client would lose the refusal.
	LingerTimeout = 30 * time.Second
	// DefaultTimeout is how long an operation's function may take, unless the manifest says otherwise.
	DefaultTimeout = 30 * time.Second
	// TimeoutMargin is how much longer a caller on the host waits, so that the agent's own 504 comes first.
	TimeoutMargin = time.Second
	// LeaveGrace is how long a function runs before a client that has closed its side counts as gone.
	// Some clients close it as soon as they have sent everything, and still want a quick answer.
	LeaveGrace = 500 * time.Millisecond
	// DrainPatience is how long a stopping server waits for the requests that are uploading or queued.
	DrainPatience = 1800 * time.Millisecond
)

// A Refusal is a reason to turn a request away. The client gets {"error": Message}.
type Refusal struct {
	Status  int
	Reason  string // the label in the metric refusals_total, or "" if the refusal is not counted there
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// The refusals.
var (
	BrokenBody = &Refusal{400, "", "the body is cut short or wrongly chunked"}
	NoToken    = &Refusal{401, "", "the bearer token is missing or wrong: send Authorization: Bearer TOKEN"}
	TooSlow    = &Refusal{408, "too_slow", "the request came too slowly"}
	TooLarge   = &Refusal{413, "too_large", "the body is over the limit of 2 MiB"}
	Full       = &Refusal{503, "full", "the agent is full: try again shortly"}
	Draining   = &Refusal{503, "draining", "the agent is draining before it stops: try another instance"}
	Abandoned  = &Refusal{503, "abandoned", "the client closed its side of the connection before its answer was ready"}
	SlowReader = &Refusal{408, "", "the events were read too slowly while other requests waited"}
	Stuck      = &Refusal{503, "", "the agent is filled with functions that have passed their deadlines: restart it"}
	TimedOut   = &Refusal{504, "", "the operation did not finish within the agent's timeout_ms"}
)

// SetErrorHeaders calls set for each header that a response with this status must have.
func SetErrorHeaders(status int, set func(name, value string)) {
	switch status {
	case 401:
		set("WWW-Authenticate", "Bearer")
	case 503:
		set("Retry-After", "1")
	}
}

// RequestIDHeader carries a request's id, in the request and in its response.
const RequestIDHeader = "X-Request-Id"

// RequestID returns the id that the client gave if it is fit for a header and a log, and otherwise a new id.
func RequestID(given string) string {
	const maxBytes = 128 // room for a UUID or a W3C trace parent, with a gateway's prefix
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	if given == "" || len(given) > maxBytes || strings.ContainsFunc(given, unprintable) {
		return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64()))
	}
	return given
}

// The path and the content type of an agent's Prometheus metrics.
const (
	MetricsPath = "/metrics"
	MetricsType = "text/plain; version=0.0.4; charset=utf-8"
)

// MetricName returns the full name of one of an agent's metrics. Prometheus allows no hyphen in a name.
func MetricName(agent, metric string) string {
	return strings.ReplaceAll(agent, "-", "_") + "_" + metric
}

// NeedsToken reports whether an agent that takes bearer tokens wants one for this request.
// Anyone may read any path but the metrics, so the health checks, the page and the manifest are open.
func NeedsToken(method, path string) bool {
	onlyReads := method == "GET" || method == "HEAD" || method == "OPTIONS"
	return !onlyReads || path == MetricsPath
}

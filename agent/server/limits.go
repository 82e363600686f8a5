package server

import (
	"math"
	"runtime/debug"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

const (
	// maxHeaderBytes leaves room for the tokens and cookies that a gateway passes on.
	maxHeaderBytes = 16 << 10
	// smallBytes is the largest body or answer that needs no share of the budget.
	smallBytes        = 16 << 10
	ordinaryBodyBytes = capacity.OrdinaryBodyBytes
)

// limits are the bounds that grow with memory, and the timeouts.
type limits struct {
	capacity.Figures
	timeouts     conn.Timeouts
	queueTimeout time.Duration
}

func limitsWith(figures capacity.Figures) limits {
	return limits{
		Figures:      figures,
		timeouts:     conn.Timeouts{Header: protocol.HeaderTimeout, Idle: protocol.IdleTimeout, Stall: protocol.StallTimeout},
		queueTimeout: protocol.QueueTimeout,
	}
}

// processLimits sizes the limits by GOMEMLIMIT, which every image sets. A host process usually has
// no GOMEMLIMIT, and gets the limits of a 128 MiB guest, but more connections, whose buffers a host can afford.
func processLimits() limits {
	if heapBytes := debug.SetMemoryLimit(-1); heapBytes != math.MaxInt64 {
		return limitsWith(capacity.ForHeap(int(heapBytes >> 20)))
	}
	figures := capacity.For(128)
	figures.Connections = 1024
	return limitsWith(figures)
}

package agent

import (
	"math"
	"time"
)

// MaxBodyBytes is the largest request body: some thirty times a 10,000-word document.
const MaxBodyBytes = 2 << 20

const (
	// maxDepth bounds nesting because gjson's validator recurses, and the guest has 128 MiB.
	maxDepth = 32
	// maxHeaderBytes leaves room for the tokens and cookies that a gateway passes on.
	maxHeaderBytes = 16 << 10

	// smallBytes is what any connection may hold without asking, as a body or as an answer.
	smallBytes = 16 << 10
	// ordinaryBodyBytes holds 10,000 words of any script, even with every letter escaped.
	ordinaryBodyBytes = 512 << 10

	// minBytesPerSecond is the slowest transfer that may hold memory.
	minBytesPerSecond = 16 << 10

	// drainCutoff and drainDeadline keep a drain, and the power-off after it, within three seconds.
	drainCutoff   = 1800 * time.Millisecond
	drainDeadline = 2600 * time.Millisecond

	pollInterval = 10 * time.Millisecond

	// baseMemoryLimit is the GOMEMLIMIT of a 128 MiB guest, for which the limits are sized.
	baseMemoryLimit = 20 << 20
	// minFreeBytes is the 8 MiB that Nanos keeps from programs, and room for one request's work.
	minFreeBytes = 20 << 20
	// minConns are accepted however little is free, since it may be the backlog that holds the memory.
	minConns = 16
	// maxAcceptDelay lets a trickle in all the same, so that health checks are answered.
	maxAcceptDelay = 500 * time.Millisecond
)

// limits are the bounds that grow with memory, and the timeouts.
type limits struct {
	conns         int   // that may send requests; as many again may linger
	uploads       int   // that the kernel can buffer at once
	ordinaryBytes int64 // bodies of up to ordinaryBodyBytes, being read or worked on
	ordinaryQueue int32 // requests waiting for that memory
	largeBytes    int64 // larger bodies, kept apart so that they cannot crowd out ordinary use
	largeQueue    int32
	answerBytes   int64 // answers that clients have yet to read

	headerTimeout time.Duration
	idleTimeout   time.Duration
	stallTimeout  time.Duration // for a body or an answer that has stopped moving
	queueTimeout  time.Duration
}

// limitsFor sizes the limits for Go's memory limit. With none set, as in a host process,
// they are the 128 MiB guest's but for connections, whose buffers a host can afford.
func limitsFor(memoryLimit int64) limits {
	scale, conns := int64(1), 1024
	if memoryLimit != math.MaxInt64 {
		// Half the proportion: the kernel's socket buffers grow with the connections too.
		scale = min(max(1, memoryLimit/baseMemoryLimit/2), 64)
		conns = 96 * int(scale)
	}
	return limits{
		conns:         conns,
		uploads:       72 * int(scale),
		ordinaryBytes: 3 << 20 * scale,
		ordinaryQueue: 64 * int32(scale),
		largeBytes:    MaxBodyBytes * scale,
		largeQueue:    2 * int32(scale),
		answerBytes:   8 << 20 * scale,

		headerTimeout: 10 * time.Second,
		idleTimeout:   60 * time.Second,
		stallTimeout:  5 * time.Second,
		queueTimeout:  20 * time.Second,
	}
}

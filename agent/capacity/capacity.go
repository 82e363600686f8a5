// Package capacity turns a manifest's memory_mib into every figure that depends on it, so that
// the guest, its image, the host that boots it and the Nomad job cannot disagree.
//
// The figures were measured on a guest of 128 MiB. Once the kernel, its reserve and the program's
// code are in place, such a guest has about 40 MiB for Go's heap and the kernel's socket buffers.
// An arm64 guest has about 75 MiB, and keeps to the same figures.
package capacity

const (
	// MaxBodyBytes is the largest request body: some thirty times a 10,000-word document.
	MaxBodyBytes = 2 << 20

	// OrdinaryBodyBytes holds 10,000 words of any script, even with every letter escaped. A body over it is large.
	OrdinaryBodyBytes = 512 << 10

	// MaxAnswerBytes is the largest response. It has room for a body of the largest size twice over, with every byte escaped.
	MaxAnswerBytes = 32 << 20

	// MinMemoryMiB is the least memory in which an agent has been seen to start, on the machine of `ops run`.
	MinMemoryMiB = 24
	// MinMicroVMMiB is the least memory on the amd64 machine of `summarizer boot` and of the Nomad job.
	// There, a smaller guest has no room for the network card's buffers or for the program.
	MinMicroVMMiB = 88

	// fixedMiB is what the kernel, its reserve and the program's code take, whatever the guest's size.
	fixedMiB = 88
	// minHeapMiB keeps the collector of a very small guest from running without pause.
	minHeapMiB = 8
	// The limits grow in steps, each of which adds the limits of a 128 MiB guest. heapMiBPerStep is the heap that a step needs.
	// It is twice the 20 MiB of that guest, because the kernel's socket buffers grow with the limits too.
	heapMiBPerStep = 40
	// maxSteps stops the growth at some 6,000 connections, which is more than a guest has CPU for.
	maxSteps = 64
)

// Figures are the limits of a guest of one size.
type Figures struct {
	// HeapMiB is Go's memory limit. It is half of the memory that is not fixed. The other half
	// is for socket buffers, and for garbage that the collector has not reached yet.
	HeapMiB int

	// Connections is how many connections may be open at once. Each may hold a header and a small body outside the budgets below.
	Connections int
	// Uploads is how many uploading clients the kernel has memory for, at up to 320 KB each.
	Uploads int

	// OrdinaryBytes is for bodies of ordinary size that are being read or worked on. It is enough
	// to keep a CPU busy while several more arrive.
	OrdinaryBytes int
	// OrdinaryQueue is how many requests may wait for OrdinaryBytes. It is the usual size of a gateway's connection pool.
	OrdinaryQueue int

	// LargeBytes is for larger bodies, which are kept apart so that they cannot crowd out ordinary
	// ones. At 128 MiB it holds one body of the largest size, since working on a body can take eight times its size.
	LargeBytes int
	// LargeQueue is how many requests may wait for LargeBytes. It is small because each large upload that waits fills its socket's buffer.
	LargeQueue int

	// AnswerBytes is for large answers that their clients have yet to read.
	AnswerBytes int

	// Proxied is how many requests `summarizer boot` passes on at once. It is as many as the guest
	// takes without refusing one, even if all are of the largest size.
	Proxied int
	// HostMiB is what QEMU needs on the host: the guest's memory, and 256 MiB that is mostly
	// for translated code.
	HostMiB int
}

// For returns the figures of a guest with that much memory.
func For(memoryMiB int) Figures {
	heapMiB := max((memoryMiB-fixedMiB)/2, minHeapMiB)
	steps := min(max(heapMiB/heapMiBPerStep, 1), maxSteps)
	return Figures{
		HeapMiB:       heapMiB,
		Connections:   steps * 96,
		Uploads:       steps * 72,
		OrdinaryBytes: steps * (3 << 20),
		OrdinaryQueue: steps * 64,
		LargeBytes:    steps * MaxBodyBytes,
		LargeQueue:    steps * 2,
		AnswerBytes:   steps * (8 << 20),
		Proxied:       steps * 3,
		HostMiB:       memoryMiB + 256,
	}
}

// ForHeap returns the figures of the guest whose HeapMiB is given. An image tells its program
// only HeapMiB, as GOMEMLIMIT.
func ForHeap(heapMiB int) Figures { return For(fixedMiB + 2*heapMiB) }

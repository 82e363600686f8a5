package protocol

// Every guest that is restored from one snapshot would have the same randomness, and the snapshot's time.
// So `summarizer boot` parks a guest before it saves the guest, and wakes each restored copy before any client is let in.
// Both are POST requests with no body, and are answered with 204 and [StateHeader].
const (
	// ParkPath makes the guest refuse all other requests until it is woken. It works only once, and only on a machine with [SnapshotMAC].
	ParkPath = "/.snapshot/park"
	// WakePath makes a parked guest take fresh randomness and the time in [WakeTimeHeader], and serve again.
	WakePath = "/.snapshot/wake"

	// SnapshotMAC is the network address of a machine that is made for a snapshot. Only whoever starts QEMU can choose it,
	// so no client can park a guest, and a guest that is not parked cannot be woken.
	SnapshotMAC = "52:54:00:73:6e:70"

	// WakeTimeHeader has the host's time, in nanoseconds since 1970.
	WakeTimeHeader = "Wake-Time"
	// WakeKeyHeader has a random text. The host repeats a request that was slow, and the guest takes a repeat only with the first one's key.
	WakeKeyHeader = "Wake-Key"
	// StateHeader is [Parked] or [Awake]. It tells these answers from those of a program that answers any path.
	StateHeader = "Guest-State"
	Parked      = "parked"
	Awake       = "awake"
)

// Asleep is the refusal of a guest that is parked.
var Asleep = &Refusal{503, "", "the guest is parked for a snapshot, and has not been woken"}

package protocol

// ClockHeader has the guest's time in nanoseconds, on each answer to a health check. From two of them, `summarizer boot` can tell that the clock runs at the wrong speed.
const ClockHeader = "Guest-Clock"

// FaultMark starts each line of the log about a function that failed or panicked. `summarizer boot` shows those lines.
const FaultMark = "agent: "

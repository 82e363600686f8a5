package atomicfile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdSignals keeps Ctrl-C, SIGTERM and a closed terminal from ending the program until release is called.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as SIGHUP is under nohup
			signal.Notify(held, s)
		}
	}
	return func() {
		signal.Stop(held)
		select {
		case s := <-held:
			syscall.Kill(os.Getpid(), s.(syscall.Signal))
			time.Sleep(time.Second) // Another thread may get the signal. Wait for it to end the program, so that no new file is begun.
		default:
		}
	}
}

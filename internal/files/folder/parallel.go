package folder

import (
	"iter"
	"runtime"
)

// aheadPerCore is how many results may be held for each core while an earlier file is still being worked on.
const aheadPerCore = 16

// InParallel calls work for each file, on every core, and yields the results in the files' order.
// It works only a bounded number of files ahead of its caller, which bounds memory. work is also given each error that files yields.
func InParallel[T any](files iter.Seq2[string, error], work func(path string, err error) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		cores := runtime.GOMAXPROCS(0)
		queue, working, stop := make(chan chan T, aheadPerCore*cores), make(chan struct{}, cores), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(queue)
			for path, err := range files {
				pending := make(chan T, 1)
				select {
				case queue <- pending:
				case <-stop:
					return
				}
				working <- struct{}{}
				go func() {
					pending <- work(path, err)
					<-working
				}()
			}
		}()
		for pending := range queue {
			if !yield(<-pending) {
				return
			}
		}
	}
}

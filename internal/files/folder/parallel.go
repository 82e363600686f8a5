package folder

import (
	"iter"
	"runtime"
)

// aheadPerCore is how many results may wait for a slow file before them, for each core.
const aheadPerCore = 16

// InParallel calls work for each file, on every core, and yields the results in the files' order.
// It keeps only so far ahead of its caller, which bounds memory. work is also given each error of the list.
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

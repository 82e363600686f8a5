// Package loader is an entry point that about halves the time a Go program takes to start on Nanos.
//
// Nanos pages a program in from disk, and evicts those pages whenever under 64 MiB is free, which
// in a 128 MiB guest is always. So before the Go runtime starts, the loader copies the program
// into memory that cannot be evicted. On Linux it does nothing.
//
// The loader is only for amd64. An arm64 guest of that size starts with more than 64 MiB free.
//
// To use the loader, import this package. `summarizer image --agent DIR` then tells the linker
// to start the program in the loader. To do the same by hand:
//
//	import _ "github.com/unikernel-fabric/summarizer/agent/loader"
//
//	CGO_ENABLED=0 GOOS=linux GOARCH=amd64 GOAMD64=v1 go build -ldflags='-s -w -E nanos_entry'
package loader

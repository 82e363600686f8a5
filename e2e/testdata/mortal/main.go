// Mortal is a guest that answers like the agent until /exhaust makes it use up its memory.
package main

import (
	"bytes"
	"fmt"
	"log"
	"net/http"
	"os"
	"syscall"
	"unsafe"

	"github.com/unikernel-fabric/summarizer/agent"
)

func main() {
	http.HandleFunc("/summarize", func(w http.ResponseWriter, r *http.Request) {
		var request bytes.Buffer
		request.ReadFrom(r.Body)
		response, _ := agent.Call("summarize", request.Bytes())
		w.Write(response)
	})
	http.HandleFunc("/exhaust", func(http.ResponseWriter, *http.Request) {
		fmt.Println("last words")
		exhaust()
	})
	log.Fatal(http.ListenAndServe(os.Getenv("ADDR"), nil))
}

// exhaust touches pages until Nanos has none left and sends SIGBUS. Go's collector and its handler
// of that signal are kept out of the way. Both would need pages of the program, which by then
// have been evicted, and the guest could read and evict those pages for ever.
func exhaust() {
	const hasRestorer, maskBytes = 0x04000000, 8 // Nanos wants SA_RESTORER even with no handler.
	defaultAction := struct{ handler, flags, restorer, mask uint64 }{flags: hasRestorer}
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGBUS), uintptr(unsafe.Pointer(&defaultAction)), 0, maskBytes, 0, 0)
	hoard, err := syscall.Mmap(-1, 0, 1<<30, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if errno != 0 || err != nil {
		log.Fatal(errno, err)
	}
	for i := 0; i < len(hoard); i += os.Getpagesize() {
		hoard[i] = 1
	}
}

// Mortal is a guest that answers like the agent until /exhaust makes it use up its memory.
package main

import (
	"bytes"
	"fmt"
	"log"
	"net/http"
	"os"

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
		var hoard [][]byte
		for len(hoard) < 1024 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
	})
	log.Fatal(http.ListenAndServe(os.Getenv("ADDR"), nil))
}

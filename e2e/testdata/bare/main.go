// Bare is the boot benchmark's baseline: a fasthttp and gjson handler that answers with the
// text's first sentence, built and packaged in the ordinary way.
package main

import (
	"log"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
)

func main() {
	ln, err := net.Listen("tcp4", os.Getenv("ADDR"))
	if err != nil {
		log.Fatal(err)
	}
	os.Stderr.WriteString("listening\n") // the benchmark's cue to ask, as it is for the agent
	log.Fatal(fasthttp.Serve(ln, func(ctx *fasthttp.RequestCtx) {
		first, _, _ := strings.Cut(gjson.GetBytes(ctx.PostBody(), "text").Str, ".")
		answer := gjson.AppendJSONString([]byte(`{"summary":`), first+".")
		answer = strconv.AppendInt(append(answer, `,"compression_ratio":1,"word_count":`...), int64(strings.Count(first, " ")+1), 10)
		ctx.Success("application/json", append(answer, '}'))
	}))
}

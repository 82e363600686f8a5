// Bare is the boot benchmark's baseline: a fasthttp and gjson handler that does no work,
// built and packaged in the ordinary way.
package main

import (
	"log"
	"os"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
)

func main() {
	log.Fatal(fasthttp.ListenAndServe(os.Getenv("ADDR"), func(ctx *fasthttp.RequestCtx) {
		text := gjson.GetBytes(ctx.PostBody(), "text").Str
		ctx.Success("application/json", append(gjson.AppendJSONString([]byte(`{"summary":`), text), '}'))
	}))
}

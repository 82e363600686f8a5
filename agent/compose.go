package agent

import (
	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

func runCompose(body string, _ *fasthttp.Request) (answer, error) {
	request, err := decodeCompose(body)
	if err != nil {
		return answer{}, err
	}
	result, err := compose.Compose(request)
	if err != nil {
		return answer{}, err
	}
	ans := answer{size: len(result.Summary), write: func(e *encoder) { writeComposed(e, result) }}
	if ans.size > smallBytes {
		ans.size = len(body) // an explicit summary may be a slice of it
	}
	return ans, nil
}

func decodeCompose(body string) (r compose.Request, err error) {
	root, err := parseObject(body)
	if err != nil {
		return r, err
	}
	err = root.eachField(func(f field) error {
		switch f.name {
		case "document":
			return readString(f, &r.Document)
		case "db_md":
			r.DBMD = new(string)
			return readString(f, r.DBMD)
		case "summary":
			r.Summary = new(string)
			return readString(f, r.Summary)
		}
		return nil
	}, "document")
	return r, err
}

func writeComposed(e *encoder, r compose.Result) {
	e.raw(`{"summary":`).string(r.Summary).raw(`,"source":`).string(string(r.Source)).raw(`,"issues":[`)
	for i, issue := range r.Issues {
		if i > 0 {
			e.raw(",")
		}
		e.raw(`{"code":`).string(string(issue.Code))
		e.raw(`,"severity":`).string(string(issue.Severity))
		e.raw(`,"message":`).string(issue.Message).raw("}")
	}
	e.raw("]}")
}

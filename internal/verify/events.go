package verify

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

const typeEvents = "text/event-stream"

// A Listener gets each event that comes before an answer. Its error ends the request.
type Listener func(name string, data []byte) error

// readEvents returns the data of a stream's "done" event, or a *statusError for its "error" event.
func readEvents(stream io.Reader, listen Listener) ([]byte, error) {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, capacity.MaxAnswerBytes)
	var name string
	var data []byte
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case string(field) == "event":
			name = string(value)
		case string(field) == "data" && len(data)+len(value) > capacity.MaxAnswerBytes:
			return nil, errLargeAnswer
		case string(field) == "data" && data == nil:
			data = append([]byte{}, value...)
		case string(field) == "data":
			data = append(append(data, '\n'), value...)
		case len(lines.Bytes()) > 0 || data == nil: // Comments and other fields mean nothing here.
		case name == "done":
			return data, nil
		case name == "error":
			return nil, &statusError{max(int(gjson.GetBytes(data, "status").Int()), 400), data}
		default:
			if err := listen(name, data); err != nil {
				return nil, err
			}
			name, data = "", nil
		}
	}
	return nil, errors.Join(errors.New(`the events ended without "done" or "error"`), lines.Err())
}

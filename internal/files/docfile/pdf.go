package docfile

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

func pdfText(ctx context.Context, data []byte) (string, error) {
	// Without -raw, pdftotext drops every hyphen at the end of a line, real ones too.
	text, err := convert.Run(ctx, tool.PDFToText, data, "-raw", "-enc", "UTF-8", "-", "-")
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = errors.New("it is a PDF with no text, such as a scan: run OCR on it first")
	}
	return strings.ToValidUTF8(string(text), "\ufffd"), err
}

package json

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/jsoncodec"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

// The values of the option orient, which has pandas' names. By default pandas writes a table by columns.
const byRecords, byColumns = "records", "columns"

var startsWithColumn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\{"(?:[^"\\]|\\.)*":\{"\d+":`) })

var errNotColumns = errors.New("it is not one object whose members are objects with the same keys, as the option orient says")

// detectColumns returns the text that has the file's records: its own, unless it is written by columns.
func (p *part) detectColumns(ctx context.Context, name string, content *textfile.Content, reserved memory.Pinned) (*textfile.Content, error) {
	if p.orient == byColumns {
		p.inColumns = true
		p.decisions.Add("orient", byColumns, textcodec.ByOption)
		records, _, err := transposed(ctx, name, content, reserved)
		return records, err
	}
	holdsObjects := func(f columnar.Field) bool {
		return f.Type.Kind == columnar.KindStruct || f.Type.Kind == columnar.KindMap || f.Type.Kind == columnar.KindVariant
	}
	if p.orient == byRecords || p.recordPath != nil || slices.ContainsFunc(p.given, holdsObjects) {
		return content, nil
	}
	var likely bool
	err := content.Head(ctx, 0, func(head []byte, _ bool) bool {
		likely = bytes.IndexByte(head, '\n') < 0 && startsWithColumn().Match(head)
		return true
	})
	if err != nil || !likely {
		return content, err
	}
	records, counted, err := transposed(ctx, name, content, reserved)
	switch {
	case errors.Is(err, errNotColumns):
		return content, nil
	case err != nil:
		return nil, err
	case !counted:
		return nil, errors.New("it is either one record, or a table written by columns as pandas does; set the option orient to records or columns")
	}
	p.inColumns = true
	p.decisions.Add("orient", byColumns, "the file is one object of objects whose keys count from 0, as pandas writes a table")
	return records, nil
}

// transposed returns the records of a file that is written by columns, which have to be held in memory.
func transposed(ctx context.Context, name string, content *textfile.Content, reserved memory.Pinned) (records *textfile.Content, counted bool, err error) {
	const copies = 6 // the text and the parser's copy; the rows, with their keys, and the lines
	text, err := content.All(ctx, reserved, copies)
	if err != nil {
		return nil, false, err
	}
	lines, counted, ok := jsoncodec.Transpose(text)
	if !ok {
		return nil, false, errNotColumns
	}
	if err := reserved.Resize(int64(len(lines))); err != nil {
		return nil, false, err
	}
	records, err = textfile.Open(files.File{ReaderAt: bytes.NewReader(lines), Name: name + " as records", Size: int64(len(lines))}, nil)
	return records, counted, err
}

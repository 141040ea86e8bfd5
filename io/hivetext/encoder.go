package hivetext

import (
	"bytes"
	"encoding/base64"
	stdio "io"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// NewEncoding returns the writer of delimited text with Hive's options, whose
// mistakes options.Err then reports.
func NewEncoding(options *io.Options, zone *temporal.Zone, _ string) files.Encoding {
	options.OneOf("serialization.encoding", "", "UTF-8")
	options.OneOf("encoding", "", "UTF-8")
	return &lines{readDialect(options, zone)}
}

type lines struct{ dialect }

func (l *lines) Extension() string { return ".txt" }

func (l *lines) NewWriter(w stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	if err := l.check(schema); err != nil {
		return nil, err
	}
	_, err := w.Write(bytes.Repeat([]byte{'\n'}, l.headerLines))
	return &writer{&l.dialect, w, schema}, err
}

type writer struct {
	*dialect
	out    stdio.Writer
	schema columnar.Schema
}

func (w *writer) NewEncoder() io.Encoder { return &encoder{writer: w} }
func (w *writer) Close() error           { return nil }

type encoder struct {
	*writer
	text, value []byte
	// garbled is set by a value that would be read back as another.
	garbled bool
}

func (e *encoder) Seal(*columnar.Arena) error { return nil }
func (e *encoder) Size() int64                { return int64(len(e.text)) }

func (e *encoder) Flush() error {
	_, err := e.out.Write(e.text)
	e.text = e.text[:0]
	return err
}

func (e *encoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	columns := a.Vectors(len(batch.Columns))
	for i := range columns {
		columns[i] = batch.Column(a, i).Flatten(a)
	}
	for row := range batch.Len {
		for i, column := range columns {
			e.separate(i, 0)
			if e.append(column, row, 1); e.garbled {
				return sqlerr.New(sqlerr.WriteFailed, "A value of `%s` would be read back as another: it holds a separator or a line break, which needs ESCAPED BY, "+
					"or is spelled like null or an empty array, as an array of one null or one empty string is.", e.schema[i].Name)
			}
		}
		e.text = append(e.text, '\n')
	}
	return nil
}

func (e *encoder) separate(position, level int) {
	if position > 0 {
		e.text = append(e.text, e.separators[level])
	}
}

func (e *encoder) append(v *columnar.Vector, row, level int) {
	start := len(e.text)
	switch {
	case v.IsNull(row):
		e.text = append(e.text, e.null...)
		return
	case v.Type.Kind == columnar.KindStruct:
		for i, field := range v.Children {
			e.separate(i, level)
			e.append(field, row, level+1)
		}
	case v.Type.IsNested():
		elements, from, to := v.List(row)
		for i := from; i < to; i++ {
			e.separate(i-from, level)
			e.append(elements, i, level+1)
		}
		e.garbled = e.garbled || from < to && len(e.text) == start && e.null != ""
	default:
		if e.value = display.Cast.Append(e.value[:0], v, row, e.zone); v.Type.Kind == columnar.KindBinary {
			e.value = base64.StdEncoding.AppendEncode(nil, e.value)
		}
		e.appendEscaped(e.separators[:level])
	}
	// A table whose null is the empty string has chosen not to tell the two apart.
	e.garbled = e.garbled || e.null != "" && string(e.text[start:]) == e.null
}

func (e *encoder) appendEscaped(separators []byte) {
	for _, c := range e.value {
		if c == '\n' || c == '\r' || c == e.escape && c != 0 || slices.Contains(separators, c) {
			e.text, e.garbled = append(e.text, e.escape), e.garbled || e.escape == 0
			switch c {
			case '\n':
				c = 'n'
			case '\r':
				c = 'r'
			}
		}
		e.text = append(e.text, c)
	}
}

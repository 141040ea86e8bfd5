// Package hivetext reads and writes the text of Hive's ROW FORMAT DELIMITED: one row
// to a line, without quotes, with \N for null and one more separator for each level of nesting.
package hivetext

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strconv"

	"golang.org/x/text/encoding"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
	"github.com/glintdf/glint/sqlerr"
)

// Properties are the options that Hive may keep among a table's properties.
var Properties = []string{
	"field.delim", "collection.delim", "colelction.delim", "mapkey.delim", "line.delim", "escape.delim", // Hive 2 has the typo
	"serialization.null.format", "serialization.encoding", "skip.header.line.count", "skip.footer.line.count",
}

// A dialect is what reading and writing must agree on.
type dialect struct {
	// separators has one for each level, starting with that between columns.
	separators []byte
	// escape is 0 for none.
	escape      byte
	null        string
	headerLines int
	zone        *temporal.Zone
}

func readDialect(options *io.Options, zone *temporal.Zone) dialect {
	character := func(name string, fallback byte) byte {
		text, given := options.Lookup(name)
		if code, err := strconv.ParseInt(text, 10, 8); err == nil {
			return byte(code) // Hive's other spelling
		}
		if !given {
			return fallback
		}
		if len(text) != 1 || text == "\n" {
			options.Reject(name, text, "one ASCII character")
			return fallback
		}
		return text[0]
	}
	options.OneOf("line.delim", "\n", "\n", "10")
	options.OneOf("skip.footer.line.count", "0", "0")
	return dialect{
		separators: []byte{
			character("field.delim", 1),
			character("collection.delim", character("colelction.delim", 2)), // Hive 2 has the typo
			character("mapkey.delim", 3), 4, 5, 6, 7, 8,
		},
		escape: character("escape.delim", 0), null: options.Text("serialization.null.format", `\N`),
		headerLines: options.Int("skip.header.line.count", 0, 0, math.MaxInt32), zone: zone,
	}
}

// check refuses a schema that is nested more deeply than there are separators.
func (d *dialect) check(schema columnar.Schema) error {
	for _, f := range schema {
		if 1+levels(f.Type) > len(d.separators) {
			return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The column `%s` is nested too deeply for delimited text.", f.Name)
		}
	}
	return nil
}

func levels(t *columnar.Type) (n int) {
	if t.Elem != nil {
		return 1 + levels(t.Elem)
	}
	for _, f := range t.Fields {
		n = max(n, 1+levels(f.Type))
	}
	return n
}

// NewFormat returns the reader of delimited text with Hive's options, whose mistakes
// options.Err then reports. The zone is that of timestamps.
func NewFormat(options *io.Options, zone *temporal.Zone) files.Format {
	charset := io.NewOptions(map[string]string{"encoding": options.Text("serialization.encoding", options.Text("encoding", "UTF-8"))})
	f := &format{readDialect(options, zone), textfile.ReadTolerance(options), textfile.ReadEncoding(charset)}
	if charset.Err() != nil {
		options.Reject("serialization.encoding", charset.Text("encoding", ""), "a character set")
	}
	return f
}

var _ files.Untyped = (*format)(nil)

type format struct {
	dialect
	tolerance textcodec.Tolerance
	charset   encoding.Encoding
}

func (f *format) Merge([]files.Part) (columnar.Schema, error) {
	return nil, sqlerr.New(sqlerr.CannotInferSchema, "Delimited text does not name its columns. State them.")
}

type part struct {
	*format
	schema columnar.Schema
	start  int // of the first row
}

func (f *format) Inspect(ctx context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	p := &part{format: f, schema: given}
	if err := f.check(given); err != nil || f.headerLines == 0 {
		return p, err
	}
	content, err := textfile.Open(file, f.charset)
	if err != nil {
		return nil, err
	}
	enough := false
	err = content.Head(ctx, 0, func(head []byte, whole bool) bool {
		lines := 0
		for p.start = 0; lines < f.headerLines && p.start < len(head); lines++ {
			line, _, _ := bytes.Cut(head[p.start:], []byte{'\n'})
			p.start += len(line) + 1
		}
		enough = whole || lines == f.headerLines && p.start <= len(head)
		p.start = min(p.start, len(head))
		return enough
	})
	if err == nil && !enough {
		err = errors.New("its header is too long")
	}
	return p, content.Locate(ctx, err)
}

func (p *part) Schema() columnar.Schema { return p.schema }

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	content, err := textfile.Open(file, p.charset)
	if err != nil {
		return nil, err
	}
	newDecoder := func(positions []int, schema columnar.Schema) textfile.Decoder {
		return &decoder{dialect: p.dialect, stored: p.schema, positions: positions, wanted: schema}
	}
	reading := textfile.Reading{Chunker: content.Chunker(int64(p.start), nil), Tolerance: p.tolerance, Given: p.schema, NewDecoder: newDecoder}
	return reading.Scan(ctx, request), nil
}

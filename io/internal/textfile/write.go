package textfile

import (
	"bytes"
	"context"
	"errors"
	stdio "io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// A Compression is how a text file is compressed.
type Compression string

// The compressions, by Spark's names.
const (
	uncompressed Compression = "none"
	gzipped      Compression = "gzip"
	zstandard    Compression = "zstd"
	bzip         Compression = "bzip2" // only read
)

// ReadCompression reads Spark's option for the compression of written files. By
// default it is the one whose extension the path has.
func ReadCompression(options *io.Options, path string) Compression {
	choices, name := []string{string(uncompressed), "uncompressed"}, string(uncompressed)
	for _, c := range []Compression{gzipped, zstandard} {
		if choices = append(choices, string(c)); strings.HasSuffix(path, c.Extension()) {
			name = string(c)
		}
	}
	name = options.OneOf("compression", options.OneOf("codec", name, choices...), choices...)
	if name == "uncompressed" {
		return uncompressed
	}
	return Compression(name)
}

// Extension returns what the compression adds to a file's name.
func (c Compression) Extension() string {
	return map[Compression]string{gzipped: ".gz", zstandard: ".zst"}[c]
}

// A compressor makes a gzip member or a zstd frame of each run. A file may be any
// number of those, so workers compress in parallel.
type compressor struct {
	Compression
	stream interface {
		stdio.WriteCloser
		Reset(stdio.Writer)
	}
	out bytes.Buffer
}

// compress returns the bytes to write for text, valid until the next call.
func (c *compressor) compress(text []byte) (_ []byte, err error) {
	switch {
	case c.Compression == uncompressed:
		return text, nil
	case c.stream != nil:
	case c.Compression == gzipped:
		c.stream = gzip.NewWriter(nil)
	default:
		if c.stream, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)); err != nil {
			return nil, err
		}
	}
	c.out.Reset()
	c.stream.Reset(&c.out)
	_, err = c.stream.Write(text)
	err = errors.Join(err, c.stream.Close())
	return c.out.Bytes(), err
}

// An AppendRows appends the text of a batch, which has no selection. It serves one worker.
type AppendRows func(dst []byte, a *columnar.Arena, batch *columnar.Batch) ([]byte, error)

// NewWriter starts a file with prologue, which may be empty. Each worker's rows come from a call of newRows.
func NewWriter(w stdio.Writer, compression Compression, prologue []byte, newRows func() AppendRows) (files.Writer, error) {
	start, err := (&compressor{Compression: compression}).compress(prologue)
	if err == nil {
		_, err = w.Write(start)
	}
	return &writer{w, compression, newRows}, err
}

// CopyLines copies a file that is to be appended to, and returns what its last line lacks of an end.
func CopyLines(ctx context.Context, w stdio.Writer, old *Content, compression Compression, lineEnd string) ([]byte, error) {
	if old.file.Size > 0 && (old.compression() != compression || isUTF16(old.magic)) {
		return nil, errors.New("its compression or encoding differs from that of the new rows")
	}
	text, err := old.from(ctx, 0)
	if err != nil {
		return nil, err
	}
	end := lastByte('\n')
	if _, err := stdio.Copy(&end, text); err != nil {
		return nil, err
	}
	if _, err := stdio.Copy(w, cancellable{ctx, stdio.NewSectionReader(old.file, 0, old.file.Size)}); err != nil || end == '\n' {
		return nil, err
	}
	return []byte(lineEnd), nil
}

type lastByte byte

func (b *lastByte) Write(text []byte) (int, error) {
	if len(text) > 0 {
		*b = lastByte(text[len(text)-1])
	}
	return len(text), nil
}

type writer struct {
	w           stdio.Writer
	compression Compression
	newRows     func() AppendRows
}

func (w *writer) NewEncoder() io.Encoder {
	return &encoder{w: w.w, rows: w.newRows(), compressor: compressor{Compression: w.compression}}
}

func (w *writer) Close() error { return nil }

type encoder struct {
	w    stdio.Writer
	rows AppendRows
	compressor
	text, sealed []byte
}

func (e *encoder) Append(a *columnar.Arena, batch *columnar.Batch) (err error) {
	before := len(e.text)
	e.text, err = e.rows(e.text, a, batch.Dense(a))
	if added := len(e.text) - before; cap(e.text)-len(e.text) < added {
		e.text = slices.Grow(e.text, len(e.text)) // append alone would grow it by only a quarter
	}
	return err
}

func (e *encoder) Seal(*columnar.Arena) (err error) {
	if len(e.text) > 0 {
		e.sealed, err = e.compress(e.text)
	}
	return err
}

func (e *encoder) Flush() error {
	_, err := e.w.Write(e.sealed)
	e.text, e.sealed = e.text[:0], nil
	return err
}

func (e *encoder) Size() int64 { return int64(len(e.text)) }

package textfile

import (
	"bufio"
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
)

// A Compression is how a text file is compressed.
type Compression string

// The compressions, by Spark's names.
const (
	uncompressed Compression = "none"
	gzipped      Compression = "gzip"
	zstandard    Compression = "zstd"
	bzip         Compression = "bzip2" // only read
	zipped       Compression = "zip"   // only read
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

// A LastLine is a line that is written differently when it is the last of its file. The zero value is none.
type LastLine struct{ Usual, Last []byte }

// A Writer writes a text file. It implements files.Writer.
type Writer struct {
	// LastLine may be set before any encoder is made.
	LastLine LastLine

	w       stdio.Writer
	newRows func() AppendRows
	compressor
	// withheld means that the text so far ends in LastLine, which is yet to be written.
	withheld bool
}

// NewWriter returns a writer whose workers' rows each come from a call of newRows.
func NewWriter(w stdio.Writer, compression Compression, newRows func() AppendRows) *Writer {
	return &Writer{w: w, newRows: newRows, compressor: compressor{Compression: compression}}
}

// Write adds text that is not an encoder's, such as a header. Even empty text starts a compressed file.
func (w *Writer) Write(text []byte) (int, error) {
	compressed, err := w.compress(text)
	if err == nil {
		_, err = w.w.Write(compressed)
	}
	return len(text), err
}

// Continue starts the file with the lines of an old one, and ends the last of those if need be.
func (w *Writer) Continue(ctx context.Context, old *Content, lineEnd string) error {
	if old.file.Size > 0 && (old.compression() != w.Compression || isUTF16(old.magic)) {
		return errors.New("its compression or encoding differs from that of the new rows")
	}
	text, err := old.from(ctx, 0)
	if err != nil {
		return err
	}
	end := &tail{bytes: []byte("\n"), most: len(w.LastLine.Last) + 1}
	size, err := stdio.Copy(end, text)
	if err != nil {
		return err
	}
	if w.withheld = endsInLine(end.bytes, w.LastLine.Last); w.withheld {
		return w.copyText(ctx, old, size-int64(len(w.LastLine.Last)))
	}
	if _, err := stdio.Copy(w.w, cancellable{ctx, stdio.NewSectionReader(old.file, 0, old.file.Size)}); err != nil {
		return err
	}
	if bytes.HasSuffix(end.bytes, []byte("\n")) {
		lineEnd = ""
	}
	_, err = w.Write([]byte(lineEnd))
	return err
}

// copyText writes so many bytes of a file's text again.
func (w *Writer) copyText(ctx context.Context, old *Content, size int64) error {
	marked, err := old.HasByteOrderMark()
	if err != nil {
		return err
	}
	text, err := old.from(ctx, 0)
	if err != nil {
		return err
	}
	text = stdio.LimitReader(text, size)
	if marked {
		text = stdio.MultiReader(strings.NewReader(ByteOrderMark), text)
	}
	buffered := bufio.NewWriterSize(w, ChunkBytes)
	_, err = buffered.ReadFrom(text)
	return errors.Join(err, buffered.Flush())
}

// A tail keeps the last bytes that were written to it.
type tail struct {
	bytes []byte
	most  int
}

func (t *tail) Write(text []byte) (int, error) {
	t.bytes = append(t.bytes, text[max(len(text)-t.most, 0):]...)
	t.bytes = t.bytes[max(len(t.bytes)-t.most, 0):]
	return len(text), nil
}

func endsInLine(text, line []byte) bool {
	before, found := bytes.CutSuffix(text, line)
	return found && len(line) > 0 && (len(before) == 0 || before[len(before)-1] == '\n' || before[len(before)-1] == '\r' && line[0] != '\n')
}

// NewEncoder implements files.Writer.
func (w *Writer) NewEncoder() io.Encoder {
	return &encoder{file: w, rows: w.newRows(), compressor: compressor{Compression: w.Compression}}
}

// Close implements files.Writer.
func (w *Writer) Close() error { return w.release(w.LastLine.Last) }

// release writes the withheld line, if there is one, in the given form.
func (w *Writer) release(line []byte) (err error) {
	if w.withheld {
		_, err = w.Write(line)
	}
	w.withheld = false
	return err
}

type encoder struct {
	file *Writer
	rows AppendRows
	compressor
	text, sealed []byte
	withholds    bool // sealed lacks the text's last line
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
	text, line := e.text, e.file.LastLine.Usual
	if e.withholds = endsInLine(text, line); e.withholds {
		text = text[:len(text)-len(line)]
	}
	if len(text) > 0 {
		e.sealed, err = e.compress(text)
	}
	return err
}

func (e *encoder) Flush() error {
	if len(e.text) == 0 {
		return nil
	}
	if err := e.file.release(e.file.LastLine.Usual); err != nil {
		return err
	}
	_, err := e.file.w.Write(e.sealed)
	e.file.withheld = e.withholds
	e.text, e.sealed = e.text[:0], nil
	return err
}

func (e *encoder) Size() int64 { return int64(len(e.text)) }

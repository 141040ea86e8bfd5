// Package textfile is what the JSON and CSV formats share: turning a file's bytes
// into text, cutting that into chunks of whole records, scanning those in
// parallel, and writing chunks back.
package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	stdio "io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// How much of a file decides its layout or dialect: usually, and at most.
const (
	headBytes    = 64 << 10
	MaxHeadBytes = 32 << 20
)

// ReadEncoding reads Spark's option for the character set. It returns nil for UTF-8.
func ReadEncoding(options *io.Options) encoding.Encoding {
	name := options.Text("encoding", options.Text("charset", "utf-8"))
	charset, err := htmlindex.Get(name)
	if err != nil {
		options.Reject("encoding", name, "a character set such as UTF-8, UTF-16LE or windows-1252")
	}
	if charset == unicode.UTF8 {
		return nil
	}
	return charset
}

// Content is the UTF-8 text of a file. Offsets count its bytes.
type Content struct {
	file    files.File
	charset encoding.Encoding
	magic   []byte
}

// Open looks at the first bytes of a file. Unless nil, charset is its encoding.
func Open(file files.File, charset encoding.Encoding) (*Content, error) {
	c := &Content{file: file, charset: charset, magic: make([]byte, min(file.Size, 10))}
	if _, err := file.ReadAt(c.magic, 0); err != nil && !errors.Is(err, stdio.EOF) {
		return nil, err
	}
	for magic, kind := range otherFiles {
		if c.startsWith(magic) {
			return nil, fmt.Errorf("it is %s, not text that is plain or compressed with gzip, zstd or bzip2", kind)
		}
	}
	return c, nil
}

var otherFiles = map[string]string{
	"PK\x03\x04":       "a zip archive or an Excel workbook",
	"\xd0\xcf\x11\xe0": "an Excel workbook",
	"PAR1\x15":         "a Parquet file",
	"ARROW1\x00":       "an Arrow file",
	"\xfd7zXZ":         "compressed with xz",
	"\x04\x22\x4d\x18": "compressed with lz4",
}

// ByteOrderMark may start a text, and is no part of it.
const ByteOrderMark = "\ufeff"

func (c *Content) startsWith(magic string) bool { return bytes.HasPrefix(c.magic, []byte(magic)) }

func (c *Content) compression() Compression {
	switch {
	case c.startsWith("\x1f\x8b"):
		return gzipped
	case c.startsWith("\x28\xb5\x2f\xfd"), c.startsWith("\x50\x2a\x4d\x18"):
		return zstandard
	case c.startsWith("BZh") && (bytes.HasSuffix(c.magic, []byte("1AY&SY")) || bytes.HasSuffix(c.magic, []byte("\x17rE8P\x90"))): // a block, or the end
		return bzip
	}
	return uncompressed
}

func (c Compression) decompress(r stdio.Reader) (stdio.Reader, error) {
	switch c {
	case gzipped:
		return gzip.NewReader(r)
	case zstandard: // with no goroutines, so there is nothing to close
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(textcodec.MaxRecordBytes))
	case bzip:
		return bzip2.NewReader(r), nil
	default:
		return r, nil
	}
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

// Seekable reports whether any range of the text can be read without what precedes it.
func (c *Content) Seekable() bool {
	return c.compression() == uncompressed && c.charset == nil && !isUTF16(c.magic)
}

// plain returns the text as it lies in the file, or nil if it has to be decoded.
func (c *Content) plain() *stdio.SectionReader {
	if !c.Seekable() {
		return nil
	}
	var start int64
	if c.startsWith(ByteOrderMark) {
		start = int64(len(ByteOrderMark))
	}
	return stdio.NewSectionReader(c.file, start, c.file.Size-start)
}

// from returns the text from an offset on.
func (c *Content) from(ctx context.Context, offset int64) (r stdio.Reader, err error) {
	if plain := c.plain(); plain != nil {
		return cancellable{ctx, stdio.NewSectionReader(plain, offset, plain.Size()-offset)}, nil
	}
	r = bufio.NewReaderSize(stdio.NewSectionReader(c.file, 0, c.file.Size), headBytes)
	if r, err = c.compression().decompress(r); err != nil {
		return nil, err
	}
	charset := c.charset
	if charset == nil {
		charset = encoding.Nop // the scanners check it
	}
	r = cancellable{ctx, transform.NewReader(r, unicode.BOMOverride(charset.NewDecoder()))}
	_, err = stdio.CopyN(stdio.Discard, r, offset)
	return r, err
}

type cancellable struct {
	ctx context.Context
	stdio.Reader
}

func (r cancellable) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.Reader.Read(p)
	if errors.Is(err, stdio.ErrUnexpectedEOF) {
		err = errors.New("the compressed data is cut off")
	}
	return n, err
}

// fill reads until buffer is full or the text has ended.
func fill(r stdio.Reader, buffer []byte) (n int, ended bool, err error) {
	n, err = stdio.ReadFull(r, buffer)
	if errors.Is(err, stdio.EOF) || errors.Is(err, stdio.ErrUnexpectedEOF) {
		return n, true, nil
	}
	return n, false, err
}

// Head shows the text from an offset on to detect, and then more of it for as long as
// that reports too little, up to a limit. Whole means that no text follows. It returns what it last showed.
func (c *Content) Head(ctx context.Context, offset int64, detect func(head []byte, whole bool) (enough bool)) (head []byte, err error) {
	r, err := c.from(ctx, offset)
	if err != nil {
		return nil, err
	}
	size := headBytes
	if c.Seekable() {
		size = int(min(headBytes, c.file.Size+1))
	}
	for ; size <= MaxHeadBytes; size *= 8 {
		longer := make([]byte, size, size+textcodec.Padding)
		n, whole, err := fill(r, longer[copy(longer, head):])
		if head = longer[:len(head)+n]; err != nil || detect(head, whole) || whole {
			return head, err
		}
	}
	return head, nil
}

// A Malformed is a fault at an offset of a file's text.
type Malformed struct {
	Offset int64
	Cause  string
	// Tolerable means that the fault is in one record, which a mode can pass over.
	Tolerable bool
}

func (m *Malformed) Error() string { return m.Cause }

// Locate gives a [Malformed] error its file, line and column, by reading up to it
// again, so that scans need not count lines. Other errors pass through.
func (c *Content) Locate(ctx context.Context, err error) error {
	malformed, ok := errors.AsType[*Malformed](err)
	if !ok {
		return err
	}
	r, err := c.from(ctx, 0)
	if err != nil {
		return err
	}
	place := position{line: 1, column: 1}
	if _, err := stdio.CopyN(&place, r, malformed.Offset); err != nil {
		return err
	}
	advice := ""
	if malformed.Tolerable {
		advice = " To read on, set the option mode to DROPMALFORMED or PERMISSIVE."
	}
	return sqlerr.New(sqlerr.MalformedRecord, "Malformed record in %s, line %d, column %d: %s.%s",
		c.file.Name, place.line, place.column, malformed.Cause, advice)
}

// A position is the line and column after the text written to it.
type position struct{ line, column int }

func (p *position) Write(text []byte) (int, error) {
	line := text
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		p.line, p.column, line = p.line+bytes.Count(text, []byte("\n")), 1, text[last+1:]
	}
	for _, c := range line {
		if c&0xc0 != 0x80 { // the first byte of a character
			p.column++
		}
	}
	return len(text), nil
}

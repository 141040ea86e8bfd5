// Package textfile is what the JSON and CSV formats share: turning a file's bytes
// into text, cutting that into chunks of whole records, scanning those in
// parallel, and writing chunks back.
package textfile

import (
	"archive/zip"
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

	"github.com/glintdf/glint/internal/memory"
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
	member  *zip.File // the text, if the file is a zip archive
}

// Open looks at the first bytes of a file. Unless nil, charset is its encoding.
func Open(file files.File, charset encoding.Encoding) (*Content, error) {
	c := &Content{file: file, charset: charset, magic: make([]byte, min(file.Size, 10))}
	if _, err := file.ReadAt(c.magic, 0); err != nil && !errors.Is(err, stdio.EOF) {
		return nil, err
	}
	if c.startsWith(zipMagic) {
		var err error
		c.member, err = onlyMember(file)
		return c, err
	}
	for magic, kind := range otherFiles {
		if c.startsWith(magic) {
			return nil, fmt.Errorf("it is %s, not text that is plain or compressed with gzip, zstd, bzip2 or zip", kind)
		}
	}
	return c, nil
}

var otherFiles = map[string]string{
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
	case c.member != nil:
		return zipped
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
	if r, err = c.decompressed(); err != nil {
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

func (c *Content) decompressed() (stdio.Reader, error) {
	if c.member != nil {
		return c.member.Open() // which holds nothing that needs closing
	}
	return c.compression().decompress(bufio.NewReaderSize(stdio.NewSectionReader(c.file, 0, c.file.Size), headBytes))
}

// HasByteOrderMark reports whether the text starts with one, as a spreadsheet's does.
func (c *Content) HasByteOrderMark() (bool, error) {
	start := c.magic
	if c.compression() != uncompressed {
		r, err := c.decompressed()
		if err != nil {
			return false, err
		}
		start = make([]byte, len(ByteOrderMark))
		if _, _, err := fill(r, start); err != nil {
			return false, err
		}
	}
	return isUTF16(start) || bytes.HasPrefix(start, []byte(ByteOrderMark)), nil
}

// Decisions says how the file's bytes become text.
func (c *Content) Decisions() (made textcodec.Decisions) {
	if c.member != nil {
		made.Add("compression", zipped, "the file is an archive of "+c.member.Name)
	} else if compression := c.compression(); compression != uncompressed {
		made.Add("compression", compression, "the file's first bytes say so")
	}
	if isUTF16(c.magic) {
		made.Add("encoding", "UTF-16", "the file starts with its byte order mark")
	}
	return made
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

// Head shows the text from an offset on to detect, and then more of it for as long as that reports too
// little, up to [MaxHeadBytes]. Whole means that no text follows. The text is valid only during the call.
func (c *Content) Head(ctx context.Context, offset int64, detect func(head []byte, whole bool) (enough bool)) error {
	const copies = 3 // the head, and the samples that detection compares
	r, err := c.from(ctx, offset)
	if err != nil {
		return err
	}
	reserved := memory.Pin(ctx)
	defer reserved.Release()
	var head []byte
	for size := headBytes; size <= MaxHeadBytes; size *= 8 {
		length := int64(size)
		if c.Seekable() {
			length = min(length, c.file.Size+1)
		}
		if err := reserved.Resize(copies * length); err != nil {
			return err
		}
		longer := make([]byte, length, length+textcodec.Padding)
		n, whole, err := fill(r, longer[copy(longer, head):])
		head = longer[:len(head)+n]
		if err == nil && offset == 0 {
			err = checkNotTar(head)
		}
		if err != nil || detect(head, whole) || whole {
			return err
		}
	}
	return nil
}

// All returns the whole text, which must be no longer than a record may be. It reserves so many times the text's size.
func (c *Content) All(ctx context.Context, reserved memory.Pinned, copies int64) ([]byte, error) {
	r, err := c.from(ctx, 0)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for text.Len() <= textcodec.MaxRecordBytes {
		if err := reserved.Resize(copies * int64(text.Len()+headBytes)); err != nil {
			return nil, err
		}
		if _, err := stdio.CopyN(&text, r, headBytes); errors.Is(err, stdio.EOF) {
			return text.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, tooLong(0)
}

// A Malformed is a fault at an offset of a file's text.
type Malformed struct {
	Offset int64
	Cause  string
	// Tolerable means that one record is damaged, so that a tolerant mode would give the right rows.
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

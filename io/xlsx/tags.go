package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	stdio "io"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// The sizes of a tag reader's buffer: usually, and at most. The text of a cell is far shorter.
const (
	bufferBytes     = 64 << 10
	mostBufferBytes = 4 << 20
)

// A tagReader steps through XML from tag to tag, without allocating. A sheet has several tags for
// each cell, and encoding/xml takes some ten times as long over them.
type tagReader struct {
	ctx    context.Context
	source stdio.Reader
	buffer []byte
	pos    int

	// These describe the current tag, and are valid until the next.
	before           []byte // the text since the tag before, still escaped
	name, attributes []byte // the name has no prefix
	opens, closes    bool   // both, for an empty element
	literal          []byte // the content, if this is no tag but a CDATA section
}

var errCutOff = errors.New("its XML is cut off")

// next moves to the next tag. The caller knows by a closing tag when there is no more to read.
func (r *tagReader) next() error {
	for !r.parse(r.buffer[r.pos:]) {
		if err := r.fill(); err != nil {
			return err
		}
	}
	return nil
}

// parse takes the first tag of text, if the whole of it is there.
func (r *tagReader) parse(text []byte) bool {
	start := 0
	if len(text) == 0 || text[0] != '<' {
		if start = bytes.IndexByte(text, '<'); start < 0 {
			return false
		}
	}
	rest := text[start+1:]
	size := bytes.IndexByte(rest, '>')
	if size < 0 {
		return false
	}
	r.before, r.literal = text[:start], nil
	if size == 0 || rest[0] == '!' || rest[0] == '?' {
		return r.parseOther(rest, start+1, size)
	}
	tag := rest[:size]
	r.opens, r.closes = tag[0] != '/', tag[0] == '/' || tag[size-1] == '/'
	nameStart, nameEnd := 0, 1
	if !r.opens {
		nameStart = 1
	}
	for ; nameEnd < size && tag[nameEnd] > ' ' && tag[nameEnd] != '/'; nameEnd++ {
		if tag[nameEnd] == ':' {
			nameStart = nameEnd + 1
		}
	}
	r.name, r.attributes = tag[nameStart:nameEnd], tag[nameEnd:]
	r.pos += start + size + len("<>")
	return true
}

// parseOther takes a comment, a CDATA section or a declaration, which starts at an offset from pos.
func (r *tagReader) parseOther(rest []byte, offset, size int) bool {
	r.name, r.attributes, r.opens, r.closes = nil, nil, false, false
	for opening, closing := range map[string]string{"!--": "-->", "![CDATA[": "]]>"} {
		inside, found := bytes.CutPrefix(rest, []byte(opening))
		if !found {
			continue
		}
		content, _, closed := bytes.Cut(inside, []byte(closing))
		if !closed {
			return false
		}
		if size = len(opening) + len(content) + len(closing) - 1; opening != "!--" {
			r.literal = content
		}
	}
	r.pos += offset + size + 1
	return true
}

func (r *tagReader) fill() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	kept := copy(r.buffer, r.buffer[r.pos:])
	if kept >= mostBufferBytes {
		return fmt.Errorf("its XML has a tag or a text of over %d MiB", mostBufferBytes>>20)
	}
	r.buffer, r.pos = slices.Grow(r.buffer[:kept], max(kept, bufferBytes)), 0
	n, err := stdio.ReadFull(r.source, r.buffer[kept:cap(r.buffer)])
	r.buffer = r.buffer[:kept+n]
	switch {
	case !errors.Is(err, stdio.EOF) && !errors.Is(err, stdio.ErrUnexpectedEOF):
		return err
	case n == 0:
		return errCutOff
	}
	return nil
}

// finish reads what is left, so that the archive checks its sum.
func (r *tagReader) finish() error {
	_, err := stdio.CopyN(stdio.Discard, r.source, mostBufferBytes)
	if errors.Is(err, stdio.EOF) {
		return nil
	}
	return err
}

func (r *tagReader) isOpening(name string) bool { return r.opens && string(r.name) == name }

func (r *tagReader) isClosing(name string) bool { return r.closes && string(r.name) == name }

// nextAttribute takes the current tag's next attribute, or returns a nil name.
func (r *tagReader) nextAttribute() (name, value []byte) {
	text := r.attributes
	for i, c := range text {
		if c != '"' && c != '\'' {
			continue
		}
		size := bytes.IndexByte(text[i+1:], c)
		if size < 0 {
			break
		}
		start, end := 0, i
		for start < end && text[start] <= ' ' {
			start++
		}
		for start < end && (text[end-1] <= ' ' || text[end-1] == '=') {
			end--
		}
		r.attributes = text[i+size+2:]
		return text[start:end], text[i+1:][:size]
	}
	return nil, nil
}

// attribute returns the value of one of the current tag's attributes, or nil. It uses up those before it.
func (r *tagReader) attribute(wanted string) []byte {
	for {
		if name, value := r.nextAttribute(); name == nil || string(name) == wanted {
			return value
		}
	}
}

// appendContent appends the text of the element that has just opened, and moves to its end.
func (r *tagReader) appendContent(dst []byte) ([]byte, error) {
	for limit := len(dst) + mostBufferBytes; !r.closes; {
		if err := r.next(); err != nil {
			return dst, err
		}
		if bytes.IndexByte(r.before, '&') < 0 {
			dst = append(dst, r.before...)
		} else {
			dst = append(dst, html.UnescapeString(string(r.before))...)
		}
		if dst = append(dst, r.literal...); len(dst) > limit {
			return dst, errLongText
		}
	}
	return dst, nil
}

var errLongText = fmt.Errorf("it has a text of over %d MiB", mostBufferBytes>>20)

// appendString appends the string of the element that has just opened, which may be in runs of several styles.
func (r *tagReader) appendString(dst []byte, element string) (_ []byte, err error) {
	start, phonetic := len(dst), false
	for err == nil && !r.isClosing(element) {
		switch err = r.next(); {
		case err != nil:
		case string(r.name) == "rPh": // how to pronounce the text
			phonetic = !r.closes
		case r.isOpening("t") && !phonetic:
			if dst, err = r.appendContent(dst); len(dst)-start > mostBufferBytes {
				err = errLongText
			}
		}
	}
	if err == nil && !utf8.Valid(dst[start:]) {
		err = errors.New("it has text that is not UTF-8")
	}
	return dst[:start+len(unescapeUnits(dst[start:]))], err
}

// unescapeUnits resolves, in place, the form _x000D_ in which workbooks hold the characters that XML cannot.
func unescapeUnits(text []byte) []byte {
	const size = len("_x0000_")
	unitAt := func(rest []byte) (rune, bool) {
		if len(rest) < size || rest[0] != '_' || rest[1] != 'x' || rest[size-1] != '_' {
			return 0, false
		}
		unit, err := strconv.ParseUint(string(rest[2:size-1]), 16, 16)
		return rune(unit), err == nil
	}
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	out := text[:0]
	for len(text) > 0 {
		unit, ok := unitAt(text)
		if !ok {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		text = text[size:]
		if low, ok := unitAt(text); ok && utf16.DecodeRune(unit, low) != utf8.RuneError {
			unit, text = utf16.DecodeRune(unit, low), text[size:]
		}
		out = utf8.AppendRune(out, unit)
	}
	return out
}

package jsoncodec

import (
	"iter"

	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
)

// A Parser checks one JSON text at a time, for functions that look around in it
// with no schema. It serves one goroutine.
type Parser struct {
	scanner
	data    []byte
	watches []*Watch
}

// NewParser returns a parser of the syntax that get_json_object accepts.
func NewParser() *Parser {
	return &Parser{scanner: newScanner(Syntax{SingleQuotes: true, ControlCharacters: true})}
}

// Parse returns the value that starts text, if it is well formed. Like Spark, it
// ignores what follows. The value is valid until the next call.
func (p *Parser) Parse(text string) (Value, bool) {
	if len(text) > textcodec.MaxRecordBytes {
		return Value{}, false
	}
	if p.nodes >= predictedPaths {
		p.scanner = newScanner(p.syntax)
		for _, w := range p.watches {
			w.attach()
		}
	}
	for _, w := range p.watches {
		w.clear()
	}
	p.reset(append(p.data[:0], text...))
	p.data = p.text.Bytes
	start := p.skipSpace(0)
	end := p.scan(start, wholeRecord)
	return Value{p, start, end}, end != failed
}

// A Value is a well-formed part of a parser's text.
type Value struct {
	p          *Parser
	start, end int
}

func (v Value) first() byte { return v.p.data[v.start] }

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v.first() == 'n' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' || v.first() == '\'' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// Members yields an object's keys, each valid for that step only, with their values.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for pos := v.p.skipSpace(v.start + 1); pos < v.end-1; {
			key, after := v.p.key(pos)
			name := key.In(v.p.data)
			if key.Kind() == textcodec.Escaped {
				name = appendUnescaped(nil, name)
			}
			member := v.p.valueAt(v.p.skipSpace(v.p.skipSpace(after) + 1))
			if !yield(name, member) {
				return
			}
			pos = member.next()
		}
	}
}

// Elements yields an array's values.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for pos := v.p.skipSpace(v.start + 1); pos < v.end-1; {
			element := v.p.valueAt(pos)
			if !yield(element) {
				return
			}
			pos = element.next()
		}
	}
}

// next returns the position after the comma or bracket that follows v.
func (v Value) next() int { return v.p.skipSpace(v.p.skipSpace(v.end) + 1) }

func (p *Parser) valueAt(pos int) Value {
	if c := p.data[pos]; c == '{' || c == '[' {
		return Value{p, pos, pos + valueSize(p.data[pos:], p.syntax)}
	}
	_, _, end, _ := p.otherScalar(p.root, pos)
	return Value{p, pos, end}
}

// AppendText appends what a string holds, or any other value as AppendJSON does.
func (v Value) AppendText(dst []byte) []byte {
	if v.IsString() {
		return appendUnescaped(dst, v.p.data[v.start+1:v.end-1])
	}
	return v.AppendJSON(dst)
}

// AppendJSON appends the value as Spark writes it again: with no white space, and
// with fractions as doubles.
func (v Value) AppendJSON(dst []byte) []byte { return v.p.appendCompact(dst, v.start, v.end) }

// appendCompact rewrites the checked text from pos to end.
func (s *scanner) appendCompact(dst []byte, pos, end int) []byte {
	return s.appendStandard(dst, pos, end, false)
}

// appendStandard writes checked text as standard JSON. A fraction becomes a double, unless its digits are to be kept.
func (s *scanner) appendStandard(dst []byte, pos, end int, keepDigits bool) []byte {
	for t := s.text.View(); pos < end; pos = s.skipSpace(pos) {
		if c := t.At(pos); c == ',' || c == ':' || c|0x20 == '{' || c|0x20 == '}' {
			dst, pos = append(dst, c), pos+1
			continue
		}
		var token textcodec.Cell
		token, pos = s.token(pos)
		switch text := token.In(s.text.Bytes); token.Kind() {
		case textcodec.Plain, textcodec.Escaped:
			s.scratch = appendUnescaped(s.scratch[:0], text)
			dst = appendString(dst, s.scratch)
		case textcodec.Fraction:
			if last := text[len(text)-1]; keepDigits && '0' <= last && last <= '9' {
				dst = append(dst, text...)
				continue
			}
			f, _ := textcodec.ParseFloat(text, 64)
			dst = quoteUnlessFinite(display.AppendFloat(dst, f, 64), len(dst))
		default:
			dst = append(dst, text...)
		}
	}
	return dst
}

// token reads the checked key or scalar at pos, and returns it and the position after it.
func (s *scanner) token(pos int) (textcodec.Cell, int) {
	if s.syntax.UnquotedNames {
		if key, after := s.key(pos); after != failed && s.text.View().At(s.skipSpace(after)) == ':' {
			return key, after
		}
	}
	start, end, after, kind := s.otherScalar(s.root, pos)
	return textcodec.NewCell(kind, start, end), after
}

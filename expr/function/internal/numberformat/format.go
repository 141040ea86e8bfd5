package numberformat

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar/decimal"
)

// A format is a compiled number format.
type format struct {
	leadingSign, trailingSign string   // "S", "MI" or nothing
	groups                    []string // of digits before the point; one that starts with 0 is padded with zeros
	whole, scale              int
	dollar, point, brackets   bool
}

var grammar = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(S|MI)?(\$)?([09]+(?:[,G][09]+)*)?(?:([.D])([09]*))?(S|MI)?(PR)?$`)
})

func compile(text string) (*format, error) {
	parts := grammar().FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return nil, errors.New("it must be, in this order, S or MI, $, digits in groups, a point and digits, S or MI, and PR")
	}
	f := &format{
		leadingSign: parts[1], dollar: parts[2] != "", point: parts[4] != "", scale: len(parts[5]),
		trailingSign: parts[6], brackets: parts[7] != "",
		groups: strings.FieldsFunc(parts[3], func(r rune) bool { return r == ',' || r == 'G' }),
	}
	for _, group := range f.groups {
		f.whole += len(group)
	}
	switch {
	case f.whole+f.scale == 0 || f.whole+f.scale > decimal.MaxPrecision:
		return nil, errors.New("it must have from 1 to 38 digits")
	case f.leadingSign != "" && f.leadingSign == f.trailingSign:
		return nil, errors.New("it has the same sign twice")
	}
	return f, nil
}

// A reader consumes the text of one number.
type reader struct {
	text     []byte
	value    decimal.Int128
	digits   int
	negative bool
}

func (r *reader) skip(c byte) bool {
	found := len(r.text) > 0 && r.text[0] == c
	if found {
		r.text = r.text[1:]
	}
	return found
}

func (r *reader) sign(style string) {
	if style != "" && r.skip('-') {
		r.negative = !r.negative
	} else if style == "S" {
		r.skip('+')
	}
}

// group reads digits, ignoring blanks among them, and counts them.
func (r *reader) group() int {
	start := r.digits
	for ; len(r.text) > 0 && (r.text[0]-'0' <= 9 || r.text[0] <= ' '); r.text = r.text[1:] {
		if r.text[0] > ' ' {
			r.value = r.value.Mul(decimal.FromInt64(10)).Add(decimal.FromInt64(int64(r.text[0] - '0')))
			r.digits++
		}
	}
	return r.digits - start
}

func (f *format) parse(text []byte) (decimal.Int128, bool) {
	r := reader{text: text}
	bracketed := f.brackets && r.skip('<')
	r.sign(f.leadingSign)
	ok := (!f.dollar || r.skip('$')) && f.readGroups(&r)
	fraction := 0
	if f.point && r.skip('.') {
		fraction = r.group()
	}
	r.sign(f.trailingSign)
	if !ok || fraction > f.scale || r.digits == 0 || bracketed && !r.skip('>') || len(r.text) > 0 {
		return decimal.Int128{}, false
	}
	if r.negative != bracketed {
		r.value = r.value.Neg()
	}
	return r.value.Rescale(fraction, f.scale)
}

// readGroups matches the groups of the text to the last groups of the format.
func (f *format) readGroups(r *reader) bool {
	var buffer [decimal.MaxPrecision]int
	sizes := buffer[:0]
	for more := len(f.groups) > 0; more; more = len(sizes) < len(f.groups) && r.skip(',') {
		sizes = append(sizes, r.group())
	}
	for i, group := range f.groups {
		size := 0
		if at := i - len(f.groups) + len(sizes); at >= 0 {
			size = sizes[at]
		}
		if size > len(group) || size < len(group) && group[0] == '0' {
			return false
		}
	}
	return true
}

// write spells a number in the memory of text. One that does not fit has # for every digit.
func (f *format) write(text []byte, x decimal.Int128, scale int) []byte {
	var buffer [2 * decimal.MaxPrecision]byte
	digits, negative := f.digits(buffer[:0], x, scale), x.Sign() < 0
	if text = text[:0]; f.brackets && negative {
		text = append(text, '<')
	}
	if text = appendSign(text, f.leadingSign, negative); f.dollar {
		text = append(text, '$')
	}
	text = f.appendGroups(text, digits)
	if f.point {
		if last := len(text) - 1; last >= 0 && text[last] == ' ' {
			text[last] = '0'
		}
		text = append(append(text, '.'), digits[f.whole:]...)
		if f.scale == 0 {
			text[len(text)-1] = ' '
		}
	}
	switch text = appendSign(text, f.trailingSign, negative); {
	case f.brackets && negative:
		return appendBeforeBlanks(text, '>')
	case f.brackets:
		return append(text, "  "...)
	}
	return text
}

// digits appends one character for each digit of the format, with blanks for leading zeros.
func (f *format) digits(dst []byte, x decimal.Int128, scale int) []byte {
	size, ok := x.Abs().Rescale(scale, f.scale)
	back, _ := size.Rescale(f.scale, scale)
	width := f.whole + f.scale
	if !ok || back != x.Abs() || !size.Fits(width) {
		for range width {
			dst = append(dst, '#')
		}
		return dst
	}
	if !size.IsZero() {
		dst = size.Append(dst, 0)
	}
	for len(dst) < f.scale {
		dst = slices.Insert(dst, 0, '0')
	}
	for len(dst) < width {
		dst = slices.Insert(dst, 0, ' ')
	}
	return dst
}

func (f *format) appendGroups(text, digits []byte) []byte {
	for i, group := range f.groups {
		if i > 0 && text[len(text)-1]-'0' <= 9 {
			text = append(text, ',')
		} else if i > 0 {
			text = pad(text)
		}
		for _, digit := range digits[:len(group)] {
			switch {
			case digit != ' ':
				text = append(text, digit)
			case group[0] == '0':
				text = append(text, '0')
			default:
				text = pad(text)
			}
		}
		digits = digits[len(group):]
	}
	return text
}

// pad adds a blank, before any sign or bracket so that those stay next to the digits.
func pad(text []byte) []byte { return slices.Insert(text, len(bytes.TrimRight(text, "<+-")), ' ') }

func appendBeforeBlanks(text []byte, c byte) []byte {
	return slices.Insert(text, len(bytes.TrimRight(text, " ")), c)
}

func appendSign(text []byte, style string, negative bool) []byte {
	switch {
	case style == "":
		return text
	case negative:
		return appendBeforeBlanks(text, '-')
	case style == "S":
		return appendBeforeBlanks(text, '+')
	}
	return append(text, ' ')
}

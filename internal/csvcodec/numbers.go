package csvcodec

import (
	"bytes"
	"slices"
)

// A notation is a way of writing numbers.
type notation uint8

const (
	plain        notation = iota // 1234.5
	groupedPoint                 // 1,234.5 or 1 234.5 or 1'234.5
	decimalComma                 // 1234,5 or 1.234,5 or 1 234,5
	pointInDoubt                 // 12.500, which may be 12.5 or 12500
)

// A numeral is the make-up of a number's text.
type numeral struct {
	whole, scale       int // digits before and after the decimal separator
	fraction, exponent bool
	grouped            bool // or otherwise in need of toPlain
	paddedWithZeros    bool
}

// groupMarks may stand between groups of three digits, as may the point or comma
// that is not the decimal separator.
var groupMarks = [][]byte{[]byte(" "), []byte("\u00a0"), []byte("\u202f"), []byte("'")}

// minusSign is what spreadsheets write in some languages.
const minusSign = "\u2212"

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && text[n]-'0' < 10 {
		n++
	}
	return n
}

func cutSign(text []byte) []byte {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// readNumeral reports whether text is a number with the given decimal separator.
func readNumeral(text []byte, point byte) (n numeral, ok bool) {
	text, n.grouped = bytes.CutPrefix(text, []byte(minusSign))
	if !n.grouped {
		text = cutSign(text)
	}
	n.whole = countDigits(text)
	leadingZero := n.whole > 0 && text[0] == '0'
	n.paddedWithZeros, text = leadingZero && n.whole > 1, text[n.whole:]
	if len(text) > 3 && n.whole > 0 && n.whole <= 3 && !leadingZero {
		mark := text[:1]
		if text[0] != '.'+','-point {
			i := slices.IndexFunc(groupMarks, func(mark []byte) bool { return bytes.HasPrefix(text, mark) })
			mark = groupMarks[max(i, 0)]
		}
		for bytes.HasPrefix(text, mark) && countDigits(text[len(mark):]) == 3 {
			n.whole, n.grouped, text = n.whole+3, true, text[len(mark)+3:]
		}
	}
	if n.fraction = len(text) > 0 && text[0] == point; n.fraction {
		n.scale = countDigits(text[1:])
		text = text[1+n.scale:]
	}
	if n.exponent = len(text) > 0 && text[0]|0x20 == 'e'; n.exponent {
		text = cutSign(text[1:])
		digits := countDigits(text)
		return n, n.whole+n.scale > 0 && digits > 0 && digits == len(text)
	}
	return n, n.whole+n.scale > 0 && len(text) == 0
}

// toPlain rewrites a number in the notation as a plain one, in place.
func (from notation) toPlain(text []byte) ([]byte, bool) {
	point := byte('.')
	if from == decimalComma {
		point = ','
	}
	if _, ok := readNumeral(text, point); !ok {
		return text, len(text) == 0 || slices.Contains(nonFinite, string(text))
	}
	out := text[:0]
	if rest, negative := bytes.CutPrefix(text, []byte(minusSign)); negative {
		out, text = append(out, '-'), rest
	}
	for _, c := range text {
		if c == point {
			out = append(out, '.')
		} else if c-'0' < 10 || c == '-' || c == '+' || c|0x20 == 'e' {
			out = append(out, c)
		}
	}
	return out, true
}

// nonFinite are the spellings that make a column of doubles with no option.
var nonFinite = []string{"NaN", "nan", "Inf", "-Inf", "inf", "-inf", "Infinity", "-Infinity", "+Infinity"}

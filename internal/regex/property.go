package regex

import (
	"strings"
	"sync"
	"unicode"
)

var (
	digits           = spans("09")
	letters          = spans("AZaz")
	spaces           = spans("\t\r  ")
	lineBreaks       = spans("\n\n\r\r\u0085\u0085\u2028\u2029")
	verticalSpaces   = spans("\n\r\u0085\u0085\u2028\u2029")
	horizontalSpaces = spans("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")
)

// wordClass is what \b takes for a word, which goes beyond ASCII even where \w does not.
var wordClass = sync.OnceValue(func() *class { return newClass(unicodeProperty("Word")) })

// posixSets are the classes that hold only ASCII, unless (?U) widens them.
var posixSets = map[string]string{
	"ASCII": "\x00\x7f", "Alnum": "09AZaz", "Alpha": "AZaz", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f",
	"Digit": "09", "Graph": "!~", "Lower": "az", "Print": " ~", "Punct": "!/:@[`{~", "Space": "\t\r  ",
	"Upper": "AZ", "Word": "09AZ__az", "XDigit": "09AFaf",
}

// namedSet returns the characters of \p{name}, or nil.
func namedSet(name string, wide bool) runeSet {
	if pairs, ok := posixSets[name]; ok {
		if wide && name != "ASCII" {
			return unicodeProperty(name)
		}
		return spans(pairs)
	}
	prefixed := false
	for _, prefix := range []string{"Is", "java", "sc=", "script=", "gc=", "general_category="} {
		if name, prefixed = strings.CutPrefix(name, prefix); prefixed {
			break
		}
	}
	if table := unicode.Categories[name]; table != nil {
		return union(table)
	}
	if !prefixed {
		return nil
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, name) {
			return union(table)
		}
	}
	return unicodeProperty(name)
}

func unicodeProperty(name string) runeSet {
	alphabetic := []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	visible := []*unicode.RangeTable{unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Cf, unicode.Co}
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "alpha", "alphabetic":
		return union(alphabetic...)
	case "alnum":
		return union(append(alphabetic, unicode.Nd)...)
	case "word":
		return union(append(alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)...)
	case "graph":
		return union(visible...)
	case "print":
		return union(append(visible, unicode.Zs)...)
	case "blank":
		return horizontalSpaces
	case "letter":
		return union(unicode.L)
	case "letterordigit":
		return union(unicode.L, unicode.Nd)
	case "digit":
		return union(unicode.Nd)
	case "xdigit", "hexdigit":
		return union(unicode.Nd, unicode.Hex_Digit)
	case "lower", "lowercase":
		return union(unicode.Ll, unicode.Other_Lowercase)
	case "upper", "uppercase":
		return union(unicode.Lu, unicode.Other_Uppercase)
	case "titlecase":
		return union(unicode.Lt)
	case "punct", "punctuation":
		return union(unicode.P)
	case "cntrl", "control", "isocontrol":
		return union(unicode.Cc)
	case "space", "whitespace":
		return union(unicode.White_Space)
	case "ideographic":
		return union(unicode.Ideographic)
	default:
		return nil
	}
}

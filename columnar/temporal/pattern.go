package temporal

import (
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// Pattern is a compiled datetime pattern in Spark's dialect of java.time, such as yyyy-MM-dd HH:mm. It is safe to share.
type Pattern struct {
	items  []item
	hasEra bool
	layout *layout // or nil
}

// item is a run of one pattern letter, literal text, or the start of an optional section.
type item struct {
	letter  byte // 0 for a literal
	count   int  // of letters, or of the items inside an optional section
	literal string
	reserve int // digits that the numbers directly after this one need
}

// maxCounts says how often each letter may be repeated.
var maxCounts = map[byte]int{
	'G': 4, 'y': 6, 'D': 3, 'M': 4, 'L': 4, 'd': 2, 'Q': 4, 'q': 4, 'E': 4, 'F': 1, 'a': 1,
	'h': 2, 'K': 2, 'k': 2, 'H': 2, 'm': 2, 's': 2, 'S': 9, 'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5,
}

const maxOptionalDepth = 64

// CompilePattern prepares a pattern for Append and Parse.
func CompilePattern(pattern string) (*Pattern, error) {
	p := &Pattern{}
	var open []int
	closeSection := func() {
		start := open[len(open)-1]
		p.items[start].count, open = len(p.items)-start-1, open[:len(open)-1]
	}
	for rest := pattern; rest != ""; {
		c, length := rest[0], 1
		switch {
		case isLetter(c):
			length = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			if err := checkLetters(pattern, c, length); err != nil {
				return nil, err
			}
			p.items, p.hasEra = append(p.items, item{letter: c, count: length}), p.hasEra || c == 'G'
		case c == '\'':
			var literal string
			if literal, length = unquote(rest); length == 0 {
				return nil, invalidPattern(pattern, "a quote is not closed")
			}
			p.items = append(p.items, item{literal: literal})
		case c == '[' && len(open) < maxOptionalDepth:
			open, p.items = append(open, len(p.items)), append(p.items, item{letter: '['})
		case c == ']' && len(open) > 0:
			closeSection()
		case strings.IndexByte("[]{}#", c) >= 0:
			return nil, invalidPattern(pattern, "'"+rest[:1]+"' must be quoted here")
		default:
			p.items = append(p.items, item{literal: rest[:1]})
		}
		rest = rest[length:]
	}
	for len(open) > 0 {
		closeSection()
	}
	p.reserveDigits()
	p.layout = layoutOf(p.items)
	return p, nil
}

// unquote returns the literal that text starts with and its length as written, which is 0 if it is not closed.
func unquote(text string) (literal string, length int) {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != '\'':
		case i+1 < len(text) && text[i+1] == '\'':
			i++
		case i == 1:
			return "'", 2
		default:
			return strings.ReplaceAll(text[1:i], "''", "'"), i + 1
		}
	}
	return "", 0
}

func checkLetters(pattern string, letter byte, count int) error {
	limit, known := maxCounts[letter]
	switch {
	case strings.IndexByte("YWwuec", letter) >= 0:
		return sqlerr.New("INCONSISTENT_BEHAVIOR_CROSS_VERSION",
			"the week-based letter '%c' in the datetime pattern '%s' is not supported; write y for the year, or use extract", letter, pattern)
	case !known:
		return invalidPattern(pattern, "'"+string(letter)+"' is not a pattern letter")
	case count > limit && strings.IndexByte("VOxQq", letter) < 0: // Spark 2 accepted these
		return sqlerr.New("INCONSISTENT_BEHAVIOR_CROSS_VERSION", "the datetime pattern '%s' has '%c' more than %d times in a row", pattern, letter, limit)
	case count > limit || letter == 'V' && count != 2 || letter == 'O' && count != 1 && count != 4:
		return invalidPattern(pattern, "'"+strings.Repeat(string(letter), count)+"' has the wrong number of letters")
	}
	return nil
}

func invalidPattern(pattern, reason string) error {
	return sqlerr.New("INVALID_DATETIME_PATTERN", "invalid datetime pattern '%s': %s", pattern, reason)
}

// reserveDigits keeps a number of variable width, such as the year of yyyyMMdd, from taking its neighbours' digits.
func (p *Pattern) reserveDigits() {
	following := 0
	for i := len(p.items) - 1; i >= 0; i-- {
		it := &p.items[i]
		it.reserve = following
		if it.hasFixedWidth() {
			following += it.count
		} else {
			following = 0
		}
	}
}

func (it *item) hasFixedWidth() bool {
	return it.letter == 'S' || it.letter == 'D' && it.count == 3 || it.count == 2 && strings.IndexByte("yMLdQqhKkHms", it.letter) >= 0
}

var (
	monthNames = []string{
		"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
	}
	dayNames     = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
	shortMonths  = abbreviate(monthNames)
	shortDays    = abbreviate(dayNames)
	eraNames     = []string{"Before Christ", "Anno Domini"}
	shortEras    = []string{"BC", "AD"}
	quarterNames = []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}
	shortQuarter = []string{"Q1", "Q2", "Q3", "Q4"}
	halvesOfDay  = []string{"AM", "PM"}
)

func abbreviate(names []string) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = name[:3]
	}
	return short
}

// names returns the words that a textual item chooses from.
func (it *item) names() []string {
	short, full := halvesOfDay, halvesOfDay
	switch it.letter {
	case 'M', 'L':
		short, full = shortMonths, monthNames
	case 'E':
		short, full = shortDays, dayNames
	case 'G':
		short, full = shortEras, eraNames
	case 'Q', 'q':
		short, full = shortQuarter, quarterNames
	}
	if it.count == 4 {
		return full
	}
	return short
}

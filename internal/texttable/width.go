package texttable

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// The usual libraries for this job are linked into the gophernotes kernel, which then refuses a plugin that has them
// at another version.

const (
	zeroWidthJoiner   = '\u200d'
	emojiPresentation = '\ufe0f'
)

// runeWidth is the number of terminal cells that r adds after the rune previous.
func runeWidth(previous, r rune) int {
	switch {
	case r == emojiPresentation && !isWide(previous):
		return 1
	case previous == zeroWidthJoiner && unicode.Is(unicode.So, r),
		unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf),
		r >= 0x1f3fb && r <= 0x1f3ff, // skin tones
		r >= 0x1160 && r <= 0x11ff:   // the vowels and finals of decomposed Hangul
		return 0
	case isWide(r):
		return 2
	}
	return 1
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

func displayWidth(text string) (cells int) {
	previous := ' '
	for _, r := range text {
		cells += runeWidth(previous, r)
		previous = r
	}
	return cells
}

// shorten cuts text to limit cells, the last of them an ellipsis.
func shorten(text string, limit int) string {
	if limit == 0 {
		return text
	}
	cells, cut, previous := 0, 0, ' '
	for i, r := range text {
		if cells < limit {
			cut = i
		}
		if cells += runeWidth(previous, r); cells > limit {
			return text[:cut] + ellipsis
		}
		previous = r
	}
	return text
}

// printable writes the characters that would move the cursor or reorder the line as Go escapes.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Label returns text as one line of at most so many cells, without control characters.
func Label(text string, cells int) string { return shorten(printable(text), cells) }

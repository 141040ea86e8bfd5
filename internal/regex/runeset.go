package regex

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

type runeRange struct{ lo, hi rune }

// A runeSet is a list of ranges in order, which neither touch nor overlap.
type runeSet []runeRange

// lastCased is the last character that has another case.
var lastCased = rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)

func single(r rune) runeSet { return runeSet{{r, r}} }

// spans builds a set of pairs of characters: "09af" is [0-9a-f].
func spans(pairs string) runeSet {
	var set runeSet
	for pair := range slices.Chunk([]rune(pairs), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set.normalized()
}

func union(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.normalized()
}

// normalized sorts and merges arbitrary ranges in place.
func (s runeSet) normalized() runeSet {
	slices.SortFunc(s, func(a, b runeRange) int { return cmp.Compare(a.lo, b.lo) })
	out := s[:0]
	for _, r := range s {
		if last := len(out) - 1; last >= 0 && r.lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, r.hi)
		} else {
			out = append(out, r)
		}
	}
	return out
}

func (s runeSet) complement() runeSet {
	out, next := runeSet{}, rune(0)
	for _, r := range s {
		if r.lo > next {
			out = append(out, runeRange{next, r.lo - 1})
		}
		next = r.hi + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, runeRange{next, unicode.MaxRune})
	}
	return out
}

func (s runeSet) intersect(other runeSet) runeSet {
	return append(s.complement(), other.complement()...).normalized().complement()
}

// folded adds the other cases of the letters, among the characters up to last.
func (s runeSet) folded(last rune) runeSet {
	out := slices.Clone(s)
	for _, span := range s {
		for r := span.lo; r <= min(span.hi, last); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= last {
					out = append(out, runeRange{other, other})
				}
			}
		}
	}
	return out.normalized()
}

func (s runeSet) contains(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(span runeRange, r rune) int { return cmp.Compare(span.hi, r) })
	return i < len(s) && s[i].lo <= r
}

// A class is a runeSet laid out for scanning text.
type class struct {
	ascii [256]bool // false from utf8.RuneSelf on, which saves the scan a test
	wide  runeSet   // the whole set, if it has more than ASCII
	first byteSet   // has every byte that a member can start with
}

func newClass(set runeSet) *class {
	c := &class{}
	for _, span := range set {
		for r := span.lo; r <= min(span.hi, unicode.MaxASCII); r++ {
			c.ascii[r] = true
			c.first.add(byte(r))
		}
		if span.hi > unicode.MaxASCII {
			c.wide, c.first[2], c.first[3] = set, allBytes[2], allBytes[3]
		}
	}
	return c
}

func (c *class) contains(r rune) bool {
	if r < utf8.RuneSelf {
		return c.ascii[r]
	}
	return c.wide.contains(r)
}

// skipAll returns the end of the run of members that starts at text[at].
func (c *class) skipAll(text string, at int) int {
	for {
		for uint(at) < uint(len(text)) && c.ascii[text[at]] {
			at++
		}
		if at == len(text) || text[at] < utf8.RuneSelf {
			return at
		}
		width := c.wideWidth(text[at:])
		if width == 0 {
			return at
		}
		at += width
	}
}

// skip is skipAll for at most limit members. It also returns how many there were.
func (c *class) skip(text string, at, limit int) (end, count int) {
	for ; count < limit && at < len(text); count++ {
		if c.ascii[text[at]] {
			at++
		} else if text[at] < utf8.RuneSelf {
			break
		} else if width := c.wideWidth(text[at:]); width > 0 {
			at += width
		} else {
			break
		}
	}
	return at, count
}

// wideWidth returns the size of text's first character if it is a member, else 0.
func (c *class) wideWidth(text string) int {
	if r, width := utf8.DecodeRuneInString(text); c.wide.contains(r) {
		return width
	}
	return 0
}

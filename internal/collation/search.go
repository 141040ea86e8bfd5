package collation

import (
	"bytes"
	"unicode/utf8"
)

// A Searcher finds a pattern in a text, where a match is whole characters that the collation does not tell from the pattern's.
// It serves one goroutine.
type Searcher struct {
	Collation
	// The text and the pattern are folded.
	text, pattern []byte
	// origins has, for each position in text, its position in the original, or inside if no match may begin or end there.
	origins []int
}

const inside = -1

// Reset starts on another text and pattern.
func (s *Searcher) Reset(text, pattern string) {
	s.pattern = s.appendFolded(s.pattern[:0], pattern)
	s.text, s.origins = s.text[:0], s.origins[:0]
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		origin := at
		if s.IsLinguistic && isAccent(r) && at > 0 {
			origin = inside
		}
		s.text = s.appendFolded(s.text, text[at:at+size])
		for len(s.origins) < len(s.text) {
			s.origins, origin = append(s.origins, origin), inside
		}
		at += size
	}
	s.origins = append(s.origins, len(text))
}

// A Match is the bytes From to To-1 of the original text.
type Match struct{ From, To int }

func (s *Searcher) matchAt(at int) (Match, bool) {
	end := at + len(s.pattern)
	if at < 0 || !bytes.HasPrefix(s.text[at:], s.pattern) || s.origins[at] == inside || s.origins[end] == inside {
		return Match{}, false
	}
	return Match{s.origins[at], s.origins[end]}, true
}

// AtStart reports whether the text begins with the pattern.
func (s *Searcher) AtStart() bool {
	_, ok := s.matchAt(0)
	return ok
}

// AtEnd reports whether the text ends with the pattern.
func (s *Searcher) AtEnd() bool {
	_, ok := s.matchAt(len(s.text) - len(s.pattern))
	return ok
}

// Matches yields every match from left to right, those that overlap included.
func (s *Searcher) Matches(yield func(Match) bool) {
	for at := 0; at <= len(s.text); at++ {
		skipped := bytes.Index(s.text[at:], s.pattern)
		if skipped < 0 {
			return
		}
		at += skipped
		if match, ok := s.matchAt(at); ok && !yield(match) {
			return
		}
	}
}

// Longest returns the length of the longest run of characters that starts a text, or else ends it, and equals one character
// of a set, and that character. The length is 0 if there is none.
func (s *Searcher) Longest(text, set string, atStart bool) (length int, character string) {
	const mostBytes = 4 * utf8.UTFMax // no one character equals a longer run
	if len(text) > mostBytes && atStart {
		text = text[:mostBytes]
	} else if len(text) > mostBytes {
		text = text[len(text)-mostBytes:]
	}
	for _, r := range set {
		s.Reset(text, string(r))
		match, ok := s.matchAt(len(s.text) - len(s.pattern))
		if atStart {
			match, ok = s.matchAt(0)
		}
		if ok && len(s.pattern) > 0 && match.To-match.From > length {
			length, character = match.To-match.From, string(r)
		}
	}
	return length, character
}

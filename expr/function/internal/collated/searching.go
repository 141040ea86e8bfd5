package collated

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/collation"
)

// searching has the functions that look for one string inside another.
var searching = map[string]binder{
	"contains":   search(tests(func(s *collation.Searcher) bool { return firstFrom(s, 0) >= 0 })),
	"startswith": search(tests((*collation.Searcher).AtStart)),
	"endswith":   search(tests((*collation.Searcher).AtEnd)),

	"instr": search(func(s *searchSite) expr.Expr { return s.locate(s.Args[0], s.Args[1], integer(1)) }),
	"locate": search(func(s *searchSite) expr.Expr {
		return s.locate(s.Args[1], s.Args[0], s.Call("coalesce", append(s.Args, integer(1))[2], integer(0)))
	}),
	"substring_index": search(bindSubstringIndex),
	"replace":         search(onRespelled(respellMatches)),
	"split_part":      search(onRespelled(respellMatches)),
	"translate":       search(onRespelled(respellCharacters)),
	"trim":            trimming(1, true, true),
	"ltrim":           trimming(1, true, false),
	"rtrim":           trimming(1, false, true),
	"btrim":           trimming(0, true, true),

	"find_in_set": func(s *function.Site, _ declaredBind) expr.Expr {
		items := relabel(s, s.Call("split", plain(s, s.Args[1]), expr.StringLiteral(",")), s.Args[1].Type())
		return s.Cast(s.Call("array_position", items, s.Args[0]), columnar.Int)
	},

	"like": matching(), "ilike": matching(), "str_to_map": matching(1, 2), "split": matching(1),
	"rlike": matching(1), "regexp_count": matching(1), "regexp_instr": matching(1), "regexp_substr": matching(1),
	"regexp_extract": matching(1), "regexp_extract_all": matching(1), "regexp_replace": matching(1),
}

// A searchSite is a call whose arguments have been made plain strings.
type searchSite struct {
	*function.Site
	collation collation.Collation
	declared  declaredBind
}

// search finds the collation that the arguments have come to share, and leaves the bytewise cases as they are declared.
func search(bind func(*searchSite) expr.Expr) binder {
	return func(s *function.Site, declared declaredBind) expr.Expr {
		t := s.Args[0].Type()
		isBinary := func(e expr.Expr) bool { return e.Type().Kind == columnar.KindBinary }
		if !t.IsCollated() || slices.ContainsFunc(s.Args, isBinary) {
			return declared(s.Args...)
		}
		c, err := collation.Of(t)
		if err != nil {
			return s.Refuse(err)
		}
		if c.IgnoresAccents && !c.IgnoresCase {
			return s.Mismatch("no search ignores accents without also ignoring case, as %s does", c)
		}
		for i, arg := range s.Args {
			s.Args[i] = plain(s, arg)
		}
		return bind(&searchSite{s, c, declared})
	}
}

// apply returns the call of a kernel that has a searcher of its own.
func (s *searchSite) apply(t *columnar.Type, run func(*kernel.Call, *collation.Searcher) *columnar.Vector, args ...expr.Expr) expr.Expr {
	c := s.collation
	call := s.Apply(t, &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		searcher := &collation.Searcher{Collation: c}
		return func(c *kernel.Call) *columnar.Vector { return run(c, searcher) }
	}}, args...)
	call.Name, call.Variant = "collated_"+call.Name, c.String()
	return call
}

// applyText is apply for a function of each row that appends a string.
func (s *searchSite) applyText(f func(dst []byte, s *collation.Searcher, args []*columnar.Vector, row int) []byte, args ...expr.Expr) expr.Expr {
	return s.apply(columnar.String, func(c *kernel.Call, searcher *collation.Searcher) *columnar.Vector {
		out := c.TextResult()
		var text []byte
		for row := range c.Len {
			text = f(text[:0], searcher, c.Args, row)
			out.SetBytes(row, text)
		}
		return out.Vector()
	}, args...)
}

func tests(test func(*collation.Searcher) bool) func(*searchSite) expr.Expr {
	return func(s *searchSite) expr.Expr {
		return s.apply(columnar.Boolean, func(c *kernel.Call, searcher *collation.Searcher) *columnar.Vector {
			result, out := kernel.Result[bool](c)
			for row := range out {
				searcher.Reset(searcher.Trim(c.Args[0].Text(row)), searcher.Trim(c.Args[1].Text(row)))
				out[row] = test(searcher)
			}
			return result
		}, s.Args[0], s.Cast(s.Args[1], columnar.String))
	}
}

// firstFrom returns where the first match at or after a byte begins, or -1.
func firstFrom(s *collation.Searcher, from int) int {
	for match := range s.Matches {
		if match.From >= from {
			return match.From
		}
	}
	return -1
}

// locate counts characters from 1, and gives 0 for no match.
func (s *searchSite) locate(text, pattern, start expr.Expr) expr.Expr {
	return s.apply(columnar.Int, func(c *kernel.Call, searcher *collation.Searcher) *columnar.Vector {
		result, out := kernel.Result[int32](c)
		for row := range out {
			text, start := c.Args[0].Text(row), int(c.Args[2].Int64(row))
			searcher.Reset(text, c.Args[1].Text(row))
			out[row] = 0
			if at := firstFrom(searcher, byteOf(text, start-1)); at >= 0 && start > 0 {
				out[row] = int32(utf8.RuneCountInString(text[:at]) + 1)
			}
		}
		return result
	}, text, pattern, start)
}

// byteOf returns where a character, counted from 0, begins.
func byteOf(text string, character int) int {
	for at := range text {
		if character <= 0 {
			return at
		}
		character--
	}
	return len(text) + character
}

func bindSubstringIndex(s *searchSite) expr.Expr {
	return s.applyText(func(dst []byte, searcher *collation.Searcher, args []*columnar.Vector, row int) []byte {
		text, delimiter, count := args[0].Text(row), searcher.Trim(args[1].Text(row)), int(args[2].Int64(row))
		if count == 0 || delimiter == "" {
			return dst
		}
		searcher.Reset(text, delimiter)
		switch matches := slices.Collect(searcher.Matches); {
		case max(count, -count) > len(matches):
			return append(dst, text...)
		case count > 0:
			return append(dst, text[:matches[count-1].From]...)
		default:
			return append(dst, text[matches[len(matches)+count].To:]...)
		}
	}, s.Args...)
}

// onRespelled serves a function that removes what it finds. It first spells each find in the text as the second
// argument does, after which a search by bytes does the job.
func onRespelled(respell func(dst []byte, s *collation.Searcher, text, wanted string) []byte) func(*searchSite) expr.Expr {
	return func(s *searchSite) expr.Expr {
		respelled := s.applyText(func(dst []byte, searcher *collation.Searcher, args []*columnar.Vector, row int) []byte {
			return respell(dst, searcher, args[0].Text(row), args[1].Text(row))
		}, s.Args[:2]...)
		return s.declared(append([]expr.Expr{respelled}, s.Args[1:]...)...)
	}
}

func respellMatches(dst []byte, s *collation.Searcher, text, pattern string) []byte {
	s.Reset(text, pattern)
	done := 0
	for match := range s.Matches {
		if match.From >= done && match.To > match.From {
			dst = append(append(dst, text[done:match.From]...), pattern...)
			done = match.To
		}
	}
	return append(dst, text[done:]...)
}

func respellCharacters(dst []byte, s *collation.Searcher, text, set string) []byte {
	for text != "" {
		length, character := s.Longest(text, set, true)
		if length == 0 {
			_, length = utf8.DecodeRuneInString(text)
			character = text[:length]
		}
		dst, text = append(dst, character...), text[length:]
	}
	return dst
}

// trimming is told which of the two arguments is the text. The other is the characters to remove.
func trimming(textArg int, left, right bool) binder {
	withCharacters := search(func(s *searchSite) expr.Expr {
		return s.applyText(func(dst []byte, searcher *collation.Searcher, args []*columnar.Vector, row int) []byte {
			text, set := args[textArg].Text(row), args[1-textArg].Text(row)
			for length := columnar.Bit(left); length > 0; text = text[length:] {
				length, _ = searcher.Longest(text, set, true)
			}
			// Where spaces at the end are ignored, so are they here, and they stay unless they are in the set.
			spaces := ""
			if right && !strings.Contains(set, " ") {
				trimmed := searcher.Trim(text)
				text, spaces = trimmed, text[len(trimmed):]
			}
			for length := columnar.Bit(right); length > 0; text = text[:len(text)-length] {
				length, _ = searcher.Longest(text, set, false)
			}
			return append(append(dst, text...), spaces...)
		}, s.Args...)
	})
	return func(s *function.Site, declared declaredBind) expr.Expr {
		if len(s.Args) == 1 {
			return declared(s.Args...)
		}
		return withCharacters(s, declared)
	}
}

// matching serves LIKE, and the functions that have regular expressions at the given positions.
func matching(patterns ...int) binder {
	return search(func(s *searchSite) expr.Expr {
		switch {
		case s.collation.IsLinguistic:
			return s.Mismatch("a pattern cannot be matched under %s; use COLLATE UTF8_LCASE or UTF8_BINARY", s.collation)
		case !s.collation.IgnoresCase:
		case s.Func.Name == "like":
			return s.Call("ilike", s.Args...)
		default:
			for _, i := range patterns {
				if i < len(s.Args) {
					isEmpty := s.Call("=", s.Args[i], expr.StringLiteral(""))
					s.Args[i] = s.Call("if", isEmpty, s.Args[i], s.Call("concat", expr.StringLiteral("(?iu)"), s.Args[i]))
				}
			}
		}
		return s.declared(s.Args...)
	})
}

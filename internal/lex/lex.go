// Package lex cuts Spark SQL into tokens, and offers the cursor over them that
// the parsers of queries and of types share.
package lex

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is a class of token.
type Kind uint8

// The kinds of token. Keywords are words: whether one is reserved depends on
// where it stands.
const (
	End        Kind = iota
	Word            // name or keyword
	Backquoted      // `name`
	String          // 'text', "text", r'text'
	Binary          // X'0A'
	Number          // 1, 1.5e3, 7L
	Symbol          // an operator, punctuation or any other character
	HintStart       // /*+
	unclosed        // a quote or comment that runs to the end of the text
)

// A Token is a piece of SQL text.
type Token struct {
	Kind Kind
	// Text is the token as written.
	Text string
	// Key is what grammars match: a word in upper case, or a symbol. It is empty
	// for other kinds.
	Key    string
	Offset int
	// name, unless nil, is the name that the text was computed to mean.
	name *string
}

// Tokens yields the tokens of text, without blanks and comments.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		inHint := false
		for at := skipBlanks(text, 0); at < len(text); at = skipBlanks(text, at) {
			kind, n := scan(text[at:])
			if inHint && strings.HasPrefix(text[at:], "*/") {
				n, inHint = 2, false
			}
			inHint = inHint || kind == HintStart
			token := Token{Kind: kind, Text: text[at : at+n], Offset: at}
			if kind == Word || kind == Symbol {
				token.Key = strings.ToUpper(token.Text)
			}
			if at += n; !yield(token) {
				return
			}
		}
	}
}

const byteOrderMark = '\uFEFF'

func skipBlanks(text string, at int) int {
	for at < len(text) {
		rest := text[at:]
		switch r, size := utf8.DecodeRuneInString(rest); {
		case unicode.IsSpace(r) || r == byteOrderMark:
			at += size
		case strings.HasPrefix(rest, "--"):
			at += span(rest, func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
			n := commentLength(rest)
			if n == 0 {
				return at
			}
			at += n
		default:
			return at
		}
	}
	return at
}

// commentLength measures a bracketed comment, which may nest. It is 0 for one
// that is never closed.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// symbols lists the operators of several characters, longest first.
var symbols = [...]string{"<=>", ">>>", "<=", ">=", "<>", "!=", "!<", "!>", "==", "<<", ">>", "||", "|>", "->", "=>", "::"}

// scan measures the token that text starts with.
func scan(text string) (Kind, int) {
	first, size := utf8.DecodeRuneInString(text)
	prefixesQuote := len(text) > 1 && (text[1] == '\'' || text[1] == '"')
	switch {
	case first == '`':
		return scanQuoted(Backquoted, text, 0, false)
	case first == '\'' || first == '"':
		return scanQuoted(String, text, 0, true)
	case prefixesQuote && (first == 'r' || first == 'R'):
		return scanQuoted(String, text, 1, false)
	case prefixesQuote && (first == 'x' || first == 'X'):
		return scanQuoted(Binary, text, 1, false)
	case isDigit(first) || first == '.' && len(text) > 1 && isDigit(rune(text[1])):
		return scanNumber(text)
	case IsWordRune(first):
		return Word, span(text, IsWordRune)
	case strings.HasPrefix(text, "/*+"):
		return HintStart, 3
	case strings.HasPrefix(text, "/*"):
		return unclosed, len(text)
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(text, symbol) {
			return Symbol, len(symbol)
		}
	}
	return Symbol, size
}

// scanQuoted measures text up to the mate of the quote at open. Unless the quote
// has a prefix, doubling escapes it.
func scanQuoted(kind Kind, text string, open int, backslashes bool) (Kind, int) {
	quote := text[open]
	for i := open + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == quote && open == 0 && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return kind, i + 1
		}
	}
	return unclosed, len(text)
}

// scanNumber also serves words that start with digits, such as 1st.
func scanNumber(text string) (Kind, int) {
	whole := span(text, isDigit)
	n := whole
	if n < len(text) && text[n] == '.' {
		n += 1 + span(text[n+1:], isDigit)
	}
	if n+1 < len(text) && (text[n] == 'e' || text[n] == 'E') {
		start := n + 1
		if text[start] == '+' || text[start] == '-' {
			start++
		}
		if digits := span(text[start:], isDigit); digits > 0 {
			n = start + digits
		}
	}
	suffix := text[n : n+span(text[n:], IsWordRune)]
	switch strings.ToUpper(suffix) {
	case "", "D", "F", "BD":
		return Number, n + len(suffix)
	case "L", "S", "Y":
		if n == whole {
			return Number, n + 1
		}
	}
	if whole == 0 {
		return Symbol, 1
	}
	return Word, span(text, IsWordRune)
}

// span returns the length of the prefix of text whose characters pass test.
func span(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsWordRune reports whether r may be part of a name without quotes.
func IsWordRune(r rune) bool { return r == '_' || isDigit(r) || unicode.IsLetter(r) }

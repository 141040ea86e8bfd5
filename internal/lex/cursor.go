package lex

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// MaxDepth is how deeply parentheses, subqueries, calls and types may nest.
const MaxDepth = 1000

// A Cursor is a parser's position in the tokens of one text. Its methods abandon
// the parse at the first error, so that a grammar reads without error checks.
type Cursor struct {
	// Caller, unless nil, is the Go call that gave the text.
	Caller *sqlerr.Origin

	text    string
	tokens  []Token
	closing map[int]int // from each opening parenthesis to its mate
	at      int
	depth   int
}

// abandoned carries an error from Refuse up to Parse.
type abandoned struct{ error }

// Parse runs a grammar, which must consume all of text. With quotedNames, text
// in double quotes is a name rather than a string.
func Parse[T any](text string, quotedNames bool, grammar func(*Cursor) T) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure, ok := cause.(abandoned)
			if !ok {
				panic(cause)
			}
			err = failure.error
		}
	}()
	c := &Cursor{text: text}
	c.read(quotedNames)
	parsed := grammar(c)
	if c.Token().Kind != End {
		c.Expected("the end of the input")
	}
	return parsed, nil
}

func (c *Cursor) read(quotedNames bool) {
	for token := range Tokens(c.text) {
		switch {
		case token.Kind == unclosed && token.Text[0] == '/':
			c.Fail(token, "UNCLOSED_BRACKETED_COMMENT", "This comment is never closed with */.")
		case token.Kind == unclosed:
			c.Fail(token, sqlerr.ParseSyntax, "Syntax error: this quote is never closed.")
		case quotedNames && token.Text[0] == '"':
			token.Kind = Backquoted
		}
		c.tokens = append(c.tokens, token)
	}
	c.tokens = append(c.tokens, Token{Offset: len(strings.TrimRight(c.text, " \t\r\n"))})
	c.pairParentheses()
}

func (c *Cursor) pairParentheses() {
	c.closing = map[int]int{}
	var open []int
	for i, token := range c.tokens {
		switch {
		case token.Key == "(":
			if open = append(open, i); len(open) > MaxDepth {
				c.tooDeep(token)
			}
		case token.Key == ")" && len(open) > 0:
			c.closing[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
}

// Token returns the current token.
func (c *Cursor) Token() Token { return c.tokens[c.at] }

// Peek returns the token n places after the current one.
func (c *Cursor) Peek(n int) Token { return c.tokens[min(max(c.at+n, 0), len(c.tokens)-1)] }

// PeekPast returns the token after the parentheses that open n places on.
func (c *Cursor) PeekPast(n int) Token {
	if mate, ok := c.closing[c.at+n]; ok {
		return c.tokens[mate+1]
	}
	return c.tokens[len(c.tokens)-1]
}

// Next returns the current token and moves past it.
func (c *Cursor) Next() Token {
	token := c.Token()
	c.at = min(c.at+1, len(c.tokens)-1)
	return token
}

// Rest returns the text from the current token to the last, less final
// semicolons, and moves to the end.
func (c *Cursor) Rest() string {
	from, to := c.Token().Offset, c.Token().Offset
	for c.Token().Kind != End {
		if token := c.Next(); token.Key != ";" {
			to = token.Offset + len(token.Text)
		}
	}
	return c.text[from:to]
}

// TextSince returns the text from a token to the last that has been read.
func (c *Cursor) TextSince(first Token) string {
	last := c.Peek(-1)
	return c.text[first.Offset : last.Offset+len(last.Text)]
}

// SameTokens reports whether two texts differ only in blanks, comments and the case of words. Texts with ? markers
// never do, since each marker has a value of its own.
func SameTokens(a, b string) bool {
	return slices.EqualFunc(slices.Collect(Tokens(a)), slices.Collect(Tokens(b)), func(x, y Token) bool {
		return x.Key == y.Key && x.Key != "?" && (x.Key != "" || x.Text == y.Text)
	})
}

// Is reports whether the coming tokens are these keywords or symbols.
func (c *Cursor) Is(keys ...string) bool {
	for i, key := range keys {
		if c.Peek(i).Key != key {
			return false
		}
	}
	return true
}

// IsAny reports whether the current token is one of these.
func (c *Cursor) IsAny(keys ...string) bool { return slices.Contains(keys, c.Token().Key) }

// Accept moves past the coming tokens if they are these.
func (c *Cursor) Accept(keys ...string) bool {
	ok := c.Is(keys...)
	if ok {
		c.at += len(keys)
	}
	return ok
}

// AcceptAny moves past the current token if it is one of these.
func (c *Cursor) AcceptAny(keys ...string) bool { return c.IsAny(keys...) && c.Accept(c.Token().Key) }

// Expect moves past the coming tokens, which must be these.
func (c *Cursor) Expect(keys ...string) {
	for _, key := range keys {
		if !c.Accept(key) {
			c.Expected("'" + key + "'")
		}
	}
}

// ExpectPrefix is Expect for a symbol that may have run into the next, as the
// brackets at the end of array<array<int>> have.
func (c *Cursor) ExpectPrefix(symbol string) {
	if token := &c.tokens[c.at]; len(token.Key) > len(symbol) && strings.HasPrefix(token.Key, symbol) {
		rest := token.Key[len(symbol):]
		*token = Token{Kind: Symbol, Text: rest, Key: rest, Offset: token.Offset + len(symbol)}
		return
	}
	c.Expect(symbol)
}

// IsName reports whether the token can be a name.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Backquoted }

// Name reads a name, which may be any keyword.
func (c *Cursor) Name() string {
	if !c.Token().IsName() {
		c.Expected("a name")
	}
	return c.Next().Name()
}

// Text reads one or more adjacent strings.
func (c *Cursor) Text() string {
	if c.Token().Kind != String {
		c.Expected("a string")
	}
	var text strings.Builder
	for c.Token().Kind == String {
		text.WriteString(c.Next().Value())
	}
	return text.String()
}

// List reads one or more items that are separated by commas.
func List[T any](c *Cursor, item func() T) []T {
	items := []T{item()}
	for c.Accept(",") {
		items = append(items, item())
	}
	return items
}

// Enter counts one more level of nesting, until Leave.
func (c *Cursor) Enter() {
	if c.depth++; c.depth > MaxDepth {
		c.tooDeep(c.Token())
	}
}

func (c *Cursor) tooDeep(at Token) {
	c.Fail(at, "FAILED_TO_PARSE_TOO_COMPLEX", "The text nests more than %d levels deep.", MaxDepth)
}

// Leave undoes Enter.
func (c *Cursor) Leave() { c.depth-- }

// Origin returns the place of a token.
func (c *Cursor) Origin(t Token) *sqlerr.Origin { return sqlerr.InSQL(c.text, t.Offset).From(c.Caller) }

// Expected abandons the parse, saying what should have stood here.
func (c *Cursor) Expected(what string) {
	if c.Token().Kind == End {
		c.Fail(c.Token(), sqlerr.ParseSyntax, "Syntax error at the end of the input: expected %s.", what)
	}
	c.Fail(c.Token(), sqlerr.ParseSyntax, "Syntax error at or near '%.40s': expected %s.", c.Token().Text, what)
}

// Unsupported abandons the parse at valid Spark SQL that Glint does not run.
func (c *Cursor) Unsupported(what string) {
	c.Fail(c.Token(), sqlerr.Unsupported, "%s is not supported.", what)
}

// Fail abandons the parse with an error at a token.
func (c *Cursor) Fail(at Token, condition sqlerr.Condition, format string, args ...any) {
	c.Refuse(at, sqlerr.New(condition, format, args...))
}

// Refuse is Fail for a ready error.
func (c *Cursor) Refuse(at Token, err error) { panic(abandoned{sqlerr.At(c.Origin(at), err)}) }

package lex

import "slices"

// SubstituteNames replaces each call of a word, with its parentheses, by the tokens of a dotted name. At each, read
// consumes the call and returns the parts of that name. Afterwards the cursor is back at the start.
func (c *Cursor) SubstituteNames(word string, read func() []string) {
	if !slices.ContainsFunc(c.tokens, func(t Token) bool { return t.Key == word }) {
		return
	}
	var tokens []Token
	for c.Token().Kind != End {
		if !c.Is(word, "(") {
			tokens = append(tokens, c.Next())
			continue
		}
		first := c.Token()
		parts := read()
		text, from := c.TextSince(first), first.Offset
		for i := range parts {
			if i > 0 {
				tokens = append(tokens, Token{Kind: Symbol, Text: ".", Key: ".", Offset: from})
			}
			tokens = append(tokens, Token{Kind: Backquoted, Text: text, Offset: from, name: &parts[i]})
		}
	}
	tokens = append(tokens, c.Token())
	c.tokens, c.at = tokens, 0
	c.pairParentheses()
}

// Offsets returns where each token with a key is, in order.
func (c *Cursor) Offsets(key string) (offsets []int) {
	for _, token := range c.tokens {
		if token.Key == key {
			offsets = append(offsets, token.Offset)
		}
	}
	return offsets
}

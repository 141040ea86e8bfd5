// Package pattern declares the functions that match strings against LIKE patterns,
// fixed text and regular expressions.
package pattern

import (
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// Family lists the functions that match patterns.
var Family = function.Family{Name: "pattern", Funcs: []*function.Func{
	like, ilike, contains, startsWith, endsWith,
	rlike, regexpCount, regexpInstr, regexpSubstr, regexpExtract, regexpExtractAll, regexpReplace,
	split, strToMap,
}}

// literalText returns the value of a string literal.
func literalText(e expr.Expr) (text string, ok bool) {
	literal, ok := e.(*expr.Literal)
	if !ok || literal.IsNull() {
		return "", false
	}
	return literal.Value.Text(0), true
}

// A cache holds one worker's compiled patterns.
type cache[T any] struct {
	compile func(pattern string) (*T, error)
	known   map[string]*T
	last    *T
	lastKey string
}

func (c *cache[T]) get(pattern string) (*T, error) {
	const capacity = 256
	if c.last != nil && pattern == c.lastKey {
		return c.last, nil
	}
	pattern = strings.Clone(pattern) // it outlives the batch
	compiled := c.known[pattern]
	if compiled == nil {
		var err error
		if compiled, err = c.compile(pattern); err != nil {
			return nil, err
		}
		if c.known == nil || len(c.known) == capacity {
			c.known = map[string]*T{}
		}
		c.known[pattern] = compiled
	}
	c.last, c.lastKey = compiled, pattern
	return compiled, nil
}

package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
)

var keywords = strings.Fields(`BETWEEN CREATE DESCRIBE DISTINCT EXCEPT EXISTS EXPLAIN FROM FUNCTIONS GROUP HAVING INTERSECT
	INTERVAL JOIN LATERAL LIMIT ORDER PARTITION SELECT SHOW TABLES TEMPORARY UNION USING VALUES VIEW WHERE WITH`)

// complete is the editor's WordCompleter.
func (s *shell) complete(line string, cursor int) (head string, words []string, tail string) {
	before, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	head = strings.TrimRightFunc(before, lex.IsWordRune)
	return head, completions(s.Session, s.pending+line, before[len(head):]), tail
}

// completions returns the tables and columns that start with prefix or, if there
// are none, the keywords and functions.
func completions(e *engine.Session, statement, prefix string) []string {
	starting := func(words []string) []string {
		words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(strings.ToLower(word), strings.ToLower(prefix)) })
		slices.Sort(words)
		return slices.Compact(words)
	}
	if names := starting(append(e.Catalog.ViewNames(), columnNames(e, statement)...)); len(names) > 0 {
		return names
	}
	if words := starting(slices.Clone(keywords)); len(words) > 0 {
		return words
	}
	return starting(e.Catalog.Functions().Names())
}

// columnNames returns the columns of the views that a statement names, or of all
// if it names none, as far as they can be found without a noticeable wait.
func columnNames(e *engine.Session, statement string) (names []string) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	var views []string
	for token := range lex.Tokens(statement) {
		if token.IsName() && e.Catalog.View(token.Name(), nil) != nil {
			views = append(views, token.Name())
		}
	}
	if views == nil {
		views = e.Catalog.ViewNames()
	}
	for _, view := range views {
		if q, err := e.Analyze(ctx, &logical.Relation{Name: []string{view}}); err == nil {
			for _, field := range q.Schema() {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

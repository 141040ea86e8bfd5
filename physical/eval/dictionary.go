package eval

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
)

// What source returns in place of a column's position.
const (
	noColumn    = -1
	manyColumns = -2
)

// source returns the position of the one column that determines e.
func (c *compiler) source(e expr.Expr) int {
	if column, ok := e.(*expr.Attribute); ok {
		if position, ok := c.positions[column.ID]; ok {
			return position
		}
		return noColumn // a lambda's parameter
	}
	source, known := c.sources[e]
	if known {
		return source
	}
	source = noColumn
	if call, ok := e.(*expr.Call); ok && call.Kernel.Volatile {
		source = manyColumns
	}
	for _, child := range e.Children() {
		if next := c.source(child); source == noColumn {
			source = next
		} else if next != noColumn && next != source {
			source = manyColumns
		}
	}
	c.sources[e] = source
	return source
}

// onDictionary compiles e. If it is a largest subtree that one column
// determines, it is evaluated once for each entry when that column arrives as a
// dictionary, and its result is a dictionary with the same codes.
func (c *compiler) onDictionary(e expr.Expr) value {
	position := c.source(e)
	if _, bare := e.(*expr.Attribute); bare || position < 0 || c.onOneColumn {
		return c.node(e)
	}
	c.onOneColumn = true
	compute, slot := c.node(e), c.program.dictionaries
	c.onOneColumn = false
	c.program.dictionaries++
	return func(s *scope) (*columnar.Vector, error) {
		if results := s.dictionaries[slot].lookup(s, position, compute); results != nil {
			return columnar.NewDictionary(s.arena, results, s.batch.Column(s.arena, position).Codes), nil
		}
		return compute(s)
	}
}

// A dictionaryCache holds an expression's results for the entries of the
// dictionary it saw last.
type dictionaryCache struct {
	uses columnar.DictionaryUse
	// results is nil if they are too large, or if an entry made the expression fail. No
	// row need have that entry, so the rows themselves must decide.
	results *columnar.Vector
}

// lookup returns the results by code, or nil if the rows are to be evaluated.
func (d *dictionaryCache) lookup(s *scope, position int, compute value) *columnar.Vector {
	column := s.batch.Columns[position]
	const entryBytes = 8 // a guess at a result's
	d.uses.Largest = int(resultBytes(s.arena.Budget()) / entryBytes)
	worthwhile, first := d.uses.Observe(column, s.len())
	if !worthwhile {
		return nil
	}
	if first {
		d.results = evalEntries(s, position, compute)
	}
	return d.results
}

// resultBytes bounds what a worker keeps for the entries of one dictionary.
func resultBytes(b columnar.Budget) int64 { return max(b.WorkingBytes(), b.HeldBytes/8) }

// evalEntries returns a copy of the results for all entries of a dictionary column, or nil.
func evalEntries(s *scope, position int, compute value) *columnar.Vector {
	const step = 4096
	a, entries := s.arena, s.batch.Columns[position].Base
	mark, budget := a.Mark(), a.Budget()
	defer a.Release(mark)
	var all *columnar.Builder
	var bytes int64
	for from := 0; all == nil || from < entries.Len; from += step {
		batch := a.Batch(position+1, min(step, entries.Len-from))
		batch.Columns[position] = entries.Slice(a, from, from+batch.Len)
		var results *columnar.Vector
		var err error
		finished := a.Try(2*budget.WorkingBytes(), func() { results, err = compute(s.scope(a, batch)) })
		if !finished || err != nil {
			return nil
		}
		if bytes += results.FlatSize(0, results.Len); bytes > resultBytes(budget) {
			return nil
		}
		if all == nil {
			all = columnar.NewBuilder(results.Type)
			all.Grow(entries.Len)
		}
		all.AppendVector(results)
		a.Release(mark)
	}
	return all.Finish()
}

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
// dictionary, and its result is a dictionary with the same codes. The same goes
// for a costly one over integers in a narrow range.
func (c *compiler) onDictionary(e expr.Expr) value {
	position := c.source(e)
	if _, bare := e.(*expr.Attribute); bare || position < 0 || c.onOneColumn {
		return c.node(e)
	}
	c.onOneColumn = true
	compute, slot := c.node(e), c.program.dictionaries
	c.onOneColumn = false
	c.program.dictionaries++
	hasDomain := suitsDomain(e, c.input[position].DataType)
	return func(s *scope) (*columnar.Vector, error) {
		cache, a := &s.dictionaries[slot], s.arena
		forEntries := func(entries *columnar.Vector) *columnar.Vector {
			return evalEntries(s, position, entries, compute, e.Type())
		}
		if results := cache.lookup(a, s.batch.Columns[position], s.len(), forEntries); results != nil {
			return columnar.NewDictionary(a, results, s.batch.Column(a, position).Codes), nil
		}
		if hasDomain && !cache.domain.gaveUp {
			if v := cache.domain.lookup(a, s.batch.Column(a, position), forEntries); v != nil {
				return v, nil
			}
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
	domain  domainCache
}

// lookup returns the results by code, or nil if the rows are to be evaluated.
func (d *dictionaryCache) lookup(a *columnar.Arena, column *columnar.Vector, rows int, evalEntries func(*columnar.Vector) *columnar.Vector) *columnar.Vector {
	const entryBytes = 8 // a guess at a result's
	d.uses.Largest = int(resultBytes(a.Budget()) / entryBytes)
	worthwhile, first := d.uses.Observe(column, rows)
	if !worthwhile {
		return nil
	}
	if first {
		d.results = evalEntries(column.Base)
	}
	return d.results
}

// resultBytes bounds what a worker keeps for the entries of one dictionary.
func resultBytes(b columnar.Budget) int64 { return max(b.WorkingBytes(), b.HeldBytes/8) }

// evalEntries returns a copy of the results, of type t, for some values of the column at a position; or nil.
func evalEntries(s *scope, position int, entries *columnar.Vector, compute value, t *columnar.Type) *columnar.Vector {
	// Steps are of the batch's size, so that tests with tiny batches also meet a dictionary in several.
	const mostRows, mostSmallSteps = 4096, 64
	step := min(mostRows, max(1, s.len(), entries.Len/mostSmallSteps))
	a := s.arena
	mark, budget := a.Mark(), a.Budget()
	defer a.Release(mark)
	all := columnar.NewBuilder(t)
	all.Grow(entries.Len)
	var bytes int64
	for from := 0; from < entries.Len; from += step {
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
		all.AppendVector(results.Widen(a, t)) // a wide decimal may come narrow in one step and not in the next
		a.Release(mark)
	}
	return all.Finish()
}

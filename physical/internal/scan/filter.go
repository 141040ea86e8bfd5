package scan

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// A test is one worker's conjunct or join filter, with what it has seen it do.
type test struct {
	columns []int
	apply   func(a *columnar.Arena, batch *columnar.Batch) ([]int32, error)
	// asRange, unless nil, is the test in the form that a source may do itself.
	asRange *io.Range
	// optional marks a join filter, which may be skipped.
	optional bool
	// position is a conjunct's place as written.
	position int
	canFail  bool

	// tested and passed count recent rows; cost is a guess at the time for one.
	tested, passed, cost float64
	rest                 int // batches to skip it for
}

func (n *Node) newTests() []*test {
	var tests []*test
	for i, c := range n.Conjuncts {
		tests = append(tests, &test{
			columns: c.Program.Reads, apply: c.Program.NewEvaluator().Select, asRange: c.Range, position: i, canFail: c.CanFail,
		})
	}
	for _, f := range n.JoinFilters {
		selectRows := f.filter.NewSelector()
		tests = append(tests, &test{
			columns: []int{f.Column}, optional: true,
			apply: func(a *columnar.Arena, batch *columnar.Batch) ([]int32, error) {
				return selectRows(a, batch.Columns[f.Column]), nil
			},
		})
	}
	for _, c := range n.Cutoffs {
		tests = append(tests, &test{columns: []int{c.Column}, apply: c.apply})
	}
	return tests
}

// observe records what the test did to some rows.
func (t *test) observe(rows, passed int) {
	const decay, useless, restBatches = 0.9, 0.85, 32
	t.tested, t.passed = t.tested*decay+float64(rows), t.passed*decay+float64(passed)
	if t.optional && t.passed > useless*t.tested {
		t.rest = restBatches
	}
}

// weigh guesses the test's cost from a batch of its columns.
func (t *test) weigh(batch *columnar.Batch) {
	const textCost = 6
	t.cost = 0
	for _, column := range t.columns {
		v := batch.Columns[column]
		if t.cost++; v.Form == columnar.Flat && v.Type.Storage() >= columnar.StoreView {
			t.cost += textCost
		}
	}
}

// merit is the share of rows that the test removes, for its cost. One that has
// not been tried is taken to remove half.
func (t *test) merit() float64 { return (1 - (t.passed+1)/(t.tested+2)) / max(1, t.cost) }

// reorder puts the tests of most merit first. Those that can fail come last, as
// written: every guard still precedes them, and they see as few rows as can be.
func reorder(tests []*test) {
	slices.SortStableFunc(tests, func(x, y *test) int {
		if x.canFail || y.canFail {
			return cmp.Or(columnar.Bit(x.canFail)-columnar.Bit(y.canFail), x.position-y.position)
		}
		return cmp.Compare(y.merit(), x.merit())
	})
}

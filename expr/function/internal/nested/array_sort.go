package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var arraySort = &function.Func{
	Name:    "array_sort",
	Params:  []function.Param{function.Array("array"), function.Lambda("compare").Optional()},
	Doc:     "The array in ascending order with nulls last, or in the order of a lambda that is negative where its first argument comes first.",
	Example: function.Example{SQL: "array_sort(array('bb', 'c', 'aaa'), (x, y) -> length(x) - length(y))", Want: `["c","bb","aaa"]`},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type()
		if len(s.Args) == 1 {
			return s.Apply(orderable(s, t), sorter(true, false), s.Args...)
		}
		compare := returning(s, columnar.Int, s.Lambda(s.Args[1], 2, t.Elem, t.Elem))
		return s.Apply(t, &kernel.Scalar{Run: sortByLambda}, s.Args[0], compare)
	},
}

// A mergeSort sorts every row at once, so that the lambda is evaluated for whole
// vectors of pairs. In each pass, the elements of every second run find their
// places in the run before by binary searches that advance together.
type mergeSort struct {
	*kernel.Call
	lists
	rows  []int32 // of the elements
	order []int32
	// The element at position i of a second run belongs between positions low[i] and high[i].
	low, high []int32
}

func sortByLambda(c *kernel.Call) *columnar.Vector {
	l, a := listArg(c, 0), c.Arena
	n := l.elements.Len
	m := mergeSort{c, l, l.owners(a), a.Sequence(0, n), columnar.Alloc[int32](a, n), columnar.Alloc[int32](a, n)}
	merged, searching := columnar.Alloc[int32](a, n), columnar.Alloc[int32](a, n)
	for width := int32(1); c.Err == nil; width *= 2 {
		searching = searching[:0]
		m.eachPair(width, func(from, middle, to int32) {
			for i := middle; i < to; i++ {
				m.low[i], m.high[i], searching = from, middle, append(searching, i)
			}
		})
		if len(searching) == 0 {
			break
		}
		for len(searching) > 0 && c.Err == nil {
			searching = m.halve(searching)
		}
		m.eachPair(width, func(from, middle, to int32) {
			out := merged[from:from]
			for i := middle; i < to; i++ {
				place := max(m.low[i], from) // even if the lambda contradicts itself
				out, from = append(append(out, m.order[from:place]...), m.order[i]), place
			}
			_ = append(out, m.order[from:middle]...)
		})
		m.order, merged = merged, m.order
	}
	return l.with(c, l.elements.Take(a, m.order))
}

// eachPair visits each two neighbouring runs of a row. The second may be empty.
func (m *mergeSort) eachPair(width int32, visit func(from, middle, to int32)) {
	for row := range m.Len {
		for from, end := m.bounds(row); from < end; from += 2 * width {
			visit(from, min(from+width, end), min(from+2*width, end))
		}
	}
}

// halve takes one step of each search, and returns those that go on.
func (m *mergeSort) halve(searching []int32) []int32 {
	a := m.Arena
	defer a.Release(a.Mark())
	probes := columnar.Alloc[int32](a, len(searching))
	for k, i := range searching {
		probes[k] = m.order[(m.low[i]+m.high[i])/2]
	}
	seekers := m.elements.Take(a, columnar.Gather(a, m.order, searching))
	verdicts := m.Lambdas[0](columnar.Gather(a, m.rows, searching), seekers, m.elements.Take(a, probes)).Flatten(a)
	if verdicts.Validity(a) != nil && m.Err == nil {
		m.Err = sqlerr.New("COMPARATOR_RETURNS_NULL", "The lambda of array_sort returned null, but must return an integer.")
	}
	open := searching[:0]
	for k, verdict := range columnar.Values[int32](verdicts) {
		i := searching[k]
		if middle := (m.low[i] + m.high[i]) / 2; verdict < 0 {
			m.high[i] = middle
		} else {
			m.low[i] = middle + 1
		}
		if m.low[i] < m.high[i] {
			open = append(open, i)
		}
	}
	return open
}

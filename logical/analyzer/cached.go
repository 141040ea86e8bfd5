package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/sequence"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
)

// Inputs are what a plan's names stood for, in the order that resolution met them.
type Inputs struct {
	Sources []Source
	Views   []*catalog.View
	Tables  []*catalog.Table
	// Definitions are the variables and the SQL functions.
	Definitions []string

	kept *keptIdentity
}

// A Source is a table and the Read that opened it.
type Source struct {
	Read  *logical.Read
	Table io.Table
}

// Cached is the kept rows of a plan.
type Cached struct {
	Name   string
	Table  io.Table
	Inputs *Inputs
}

// cachedOrNode resolves a node, as a scan if its rows are kept. Even then it is
// resolved, for its names, but against its old inputs so that no file is opened.
func (s scope) cachedOrNode(p logical.Plan) *relation {
	var cached *Cached
	// Amid common tables or an outer query, the same text may mean something else.
	if s.Cached != nil && s.replay == nil && s.outer == nil && s.common == nil {
		cached = s.Cached(p)
	}
	if cached == nil {
		return s.replacedOrNode(p)
	}
	s.replay = new(*cached.Inputs)
	shared := len(s.shared)
	r := s.replacedOrNode(p)
	s.shared = s.shared[:shared]
	kept := cached.Inputs.kept
	if !slices.EqualFunc(r.types(), cached.Table.Schema().Types()[:kept.columns], (*columnar.Type).Equal) {
		s.stale()
	}
	scan, seen := &logical.Scan{Table: cached.Table, Name: "cached " + cached.Name}, expr.IDSet{}
	for i, c := range r.columns {
		if !seen[c.attr.ID] {
			seen[c.attr.ID] = true
			scan.Columns, scan.Positions = append(scan.Columns, c.attr), append(scan.Positions, i)
		}
	}
	s.keptIdentities[scan] = kept
	return &relation{plan: scan, columns: r.columns, hint: r.hint}
}

func (s scope) noteView(view *catalog.View) {
	if s.replay != nil && replayed(s, &s.replay.Views) != view {
		s.stale()
	}
	if s.Inputs != nil {
		s.Inputs.Views = append(s.Inputs.Views, view)
	}
}

// replayed takes the next of a cached plan's old inputs.
func replayed[T any](s scope, inputs *[]T) T {
	if len(*inputs) == 0 {
		s.stale()
	}
	next := (*inputs)[0]
	*inputs = (*inputs)[1:]
	return next
}

// stale abandons a resolution that the caller should repeat without Cached.
func (s scope) stale() { s.fail("STALE_CACHE", "A cached plan has changed its meaning.") }

// A keptIdentity lets cached rows be sampled and numbered just as their plan's would be.
type keptIdentity struct {
	// columns counts the plan's own. Those of the identity that are not among them come after.
	columns  int
	identity rowIdentity
	// places locate the identity's columns. They are nil if it was not kept.
	places  []int
	history drawHistory
}

// forKeeping is withPositions for a plan whose rows are to be cached. It adds their identity, where that is cheap.
func (a *analyzer) forKeeping(p logical.Plan) logical.Plan {
	kept := &keptIdentity{columns: len(p.Output())}
	a.Inputs.kept = kept
	isCheap := !tree.Exists(p, a.hasCostlyIdentity)
	positioner := a.newPositioner()
	p, kept.history = positioner.rewrite(p)
	if isCheap {
		p, kept.identity = positioner.identifyAfter(p)
		kept.places = kept.identity.placesIn(p)
	}
	return p
}

// hasCostlyIdentity reports whether the rows of a node would have to be counted.
func (a *analyzer) hasCostlyIdentity(p logical.Plan) bool {
	scan, ok := p.(*logical.Scan)
	if !ok {
		_, isRecursion := p.(*logical.Recursion)
		return isRecursion
	}
	switch scan.Table.(type) {
	case io.FileBacked, *sequence.Table, *memtable.Table:
		return false
	default:
		kept := a.keptIdentities[scan]
		return kept == nil || kept.places == nil
	}
}

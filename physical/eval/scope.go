package eval

import "github.com/glintdf/glint/columnar"

// A value computes an expression for the rows of a scope.
type value func(s *scope) (*columnar.Vector, error)

// A condition returns the rows of a scope, ascending, where an expression is true.
type condition func(s *scope) ([]int32, error)

// A scope is the rows that an expression is being evaluated for: a batch, or the
// part of it that a guard let through.
type scope struct {
	*Evaluator
	arena *columnar.Arena
	batch *columnar.Batch
	// known holds the shared subexpressions computed so far.
	known  []*columnar.Vector
	parent *scope
	rows   []int32 // of the parent
}

func (e *Evaluator) scope(a *columnar.Arena, batch *columnar.Batch) *scope {
	return &scope{Evaluator: e, arena: a, batch: batch, known: a.Vectors(e.program.shared)}
}

func (s *scope) len() int { return s.batch.Len }

// narrow returns the scope of some of the rows, given in ascending order.
func (s *scope) narrow(rows []int32) *scope {
	if len(rows) == s.len() {
		return s
	}
	child := s.scope(s.arena, s.batch.Select(s.arena, rows))
	child.parent, child.rows = s, rows
	return child
}

// lift renumbers rows of s as rows of an enclosing scope.
func (s *scope) lift(rows []int32, to *scope) []int32 {
	for ; s != to; s = s.parent {
		rows = columnar.Gather(s.arena, s.rows, rows)
	}
	return rows
}

// recall returns a shared subexpression if this scope or one around it has it.
func (s *scope) recall(slot int) *columnar.Vector {
	if s.known[slot] == nil && s.parent != nil {
		if v := s.parent.recall(slot); v != nil {
			s.known[slot] = v.Take(s.arena, s.rows)
		}
	}
	return s.known[slot]
}

func (s *scope) evalAll(values []value) ([]*columnar.Vector, error) {
	results := s.arena.Vectors(len(values))
	for i, v := range values {
		var err error
		if results[i], err = v(s); err != nil {
			return nil, err
		}
	}
	return results, nil
}

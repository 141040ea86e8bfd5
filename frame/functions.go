package frame

import (
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/frame/internal/udf"
)

// RegisterFunc makes a Go function, a func(A, B, ...) R that may also return an error, callable from the session's
// SQL and through expr.Func. It replaces any function of that name, built-in ones too.
//
// The types are those that Collect and FromStructs take. The result is null, without a call, where an argument is
// null and its parameter is neither a pointer, a sql.Null nor an any. The function must be safe for concurrent use and
// depend only on its arguments. Its error or panic becomes the query's error.
//
// A function of one or two ints, int64s, float64s or strings that returns one of those or a bool is called directly,
// and any other by reflection, which is many times slower.
func (s *Session) RegisterFunc(name string, fn any) error { return s.register(udf.Scalar(name, fn)) }

// RegisterVectorFunc is RegisterFunc for a func(out []R, a []A, b []B, ...) that fills out for a few thousand rows at
// a time, which is fast whatever the types.
func (s *Session) RegisterVectorFunc(name string, fn any) error {
	return s.register(udf.Vectorized(name, fn))
}

// An Aggregate is three functions over a state type S, whose zero value is the state of an empty group. Each may
// also return an error. States move between threads and to disk as a column does, so S must be a type that
// FromStructs takes, with all its fields exported.
type Aggregate struct {
	// Add is a func(state *S, a A, b B, ...), called for each row. Nulls are as for RegisterFunc.
	Add any
	// Merge is a func(state *S, other S). The order of rows and of merges is not fixed.
	Merge any
	// Result is a func(state S) R. It must leave the state's meaning as it is.
	Result any
}

// RegisterAggregate makes an aggregate callable from the session's SQL and through expr.Func, also over windows.
func (s *Session) RegisterAggregate(name string, aggregate Aggregate) error {
	return s.register(udf.Aggregate(name, aggregate.Add, aggregate.Merge, aggregate.Result))
}

func (s *Session) register(f *function.Func, err error) error {
	if err == nil {
		s.engine.Catalog.AddFunctions(f)
	}
	return err
}

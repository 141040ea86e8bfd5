package frame

import (
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A DataFrame describes a table of rows, computed anew by each action. It is immutable, and safe to share between
// goroutines.
type DataFrame struct {
	session *Session
	plan    logical.Plan // unresolved
	err     error        // the first mistake of the chain
	text    string       // the SQL that the chain began with, for hooks
}

// Plan returns the frame's unresolved plan, or the mistake that a chained call made.
func (df *DataFrame) Plan() (logical.Plan, error) { return df.plan, df.err }

// String describes the frame by the steps that make it, the last first. It runs nothing: Show prints the rows.
func (df *DataFrame) String() string {
	if df.err != nil {
		return "DataFrame with a mistake: " + df.err.Error()
	}
	return "DataFrame (Show prints its rows):\n" + strings.TrimSuffix(logical.Format(df.plan), "\n")
}

// FromPlan is Session.FromPlan in the default session.
func FromPlan(plan logical.Plan) *DataFrame { return Default().step().fromPlan(plan) }

// FromPlan returns the frame of a logical plan.
func (s *Session) FromPlan(plan logical.Plan) *DataFrame { return s.step().fromPlan(plan) }

func (s *step) fromPlan(plan logical.Plan) *DataFrame {
	if plan == nil {
		s.refuse("The plan is nil.")
	}
	return s.frame(plan)
}

// Session returns the session in which the frame runs.
func (df *DataFrame) Session() *Session { return df.session }

// Col refers to a column of this very frame, which tells it from a column of the same name across a join.
func (df *DataFrame) Col(name string) expr.Column {
	e := expr.ParseName(name, sqlerr.Caller(1))
	if name, ok := e.(*expr.Name); ok {
		name.Of = df.plan
	}
	return expr.Wrap(e)
}

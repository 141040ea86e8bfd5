package translate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// A shadow is a plan over empty tables that have the columns of the server's. Glint's analyzer finds in it the types
// and the names that a local session would.
type shadow struct {
	*Translator
	copies map[logical.Plan]logical.Plan
	common map[string]bool // the names of common tables, in lower case
}

// resolve returns a plan's resolved shadow.
func (t *Translator) resolve(plan logical.Plan) (logical.Plan, error) {
	settings, catalog := t.local.Settings(), t.local.Catalog
	return analyzer.Analyze(t.ctx, shadow{t, map[logical.Plan]logical.Plan{}, map[string]bool{}}.copy(plan), analyzer.Env{
		Catalog: catalog, Settings: settings, IsFormat: t.local.Access().Known,
		Binder: &function.Binder{Registry: catalog.Functions(), Zone: config.TimeZone.Get(settings), Now: time.Now(), Evaluate: eval.Constant},
		Open:   func(ctx context.Context, read *logical.Read) (io.Table, error) { return read.Open(ctx) },
	})
}

func (s shadow) copy(p logical.Plan) logical.Plan {
	if s.copies[p] == nil {
		s.copies[p] = s.newCopy(p)
	}
	return s.copies[p]
}

func (s shadow) newCopy(p logical.Plan) logical.Plan {
	switch p := p.(type) {
	case *text:
		if p.isQuery() {
			return s.copy(p.parsed)
		}
		return s.table(p)
	case *logical.Read:
		if p.Open == nil {
			return s.table(p)
		}
	case *logical.TimeTravel:
		return s.copy(p.Table)
	case *logical.With:
		s.common[strings.ToLower(p.Name)] = true
	case *logical.Relation:
		if len(p.Name) > 1 || !s.common[strings.ToLower(p.Name[0])] {
			return &logical.Alias{Name: p.Name[len(p.Name)-1], Input: s.table(p)}
		}
	}
	copied := logical.MapChildren(p, s.copy).MapExprs(func(e expr.Expr) expr.Expr { return expr.TransformDown(e, s.copyExpr) })
	if pivot, ok := copied.(*logical.Pivot); ok && len(pivot.Values) == 0 {
		// Only the server has the values that become columns. The join keeps the pivot's own expressions in sight.
		inner := *pivot
		inner.Values = []expr.Expr{expr.Null(columnar.Void)}
		return &logical.UnresolvedJoin{Type: logical.SemiJoin, Left: s.table(p), Right: &inner, Condition: expr.BoolLiteral(true)}
	}
	return copied
}

func (s shadow) copyExpr(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *verbatim:
		return s.copyExpr(e.parsed)
	case *expr.Subquery:
		copied := *e
		copied.Plan = s.copy(e.Plan.(logical.Plan))
		return &copied
	case *expr.Name:
		copied := *e
		if e.Of != nil {
			copied.Of = s.copy(e.Of.(logical.Plan))
		}
		if e.Otherwise != nil {
			copied.Otherwise = func() (expr.Expr, error) {
				other, err := e.Otherwise()
				if err != nil {
					return nil, err
				}
				return expr.TransformDown(other, s.copyExpr), nil
			}
		}
		return &copied
	}
	return e
}

// table returns an empty table with the columns that the server finds for a plan.
func (s shadow) table(p logical.Plan) logical.Plan {
	return &logical.Read{Open: func(ctx context.Context) (io.Table, error) {
		schema, err := s.server.Schema(ctx, s.plan(p))
		return memtable.New(schema), err
	}}
}

// A suspect is a part of a plan that has a difference only with some types or names.
type suspect struct {
	difference
	what   string
	origin *sqlerr.Origin
	// shows reports whether a resolved plan has them.
	shows func(resolved logical.Plan) bool
}

// settleSuspects refuses a plan unless its shadow clears all the suspects that were found since the last call. A
// mistake in the plan is Spark's to report, if the relation is not nil.
func (t *Translator) settleSuspects(plan logical.Plan, relation *pb.Relation) {
	suspects := t.suspects
	if t.suspects = nil; len(suspects) == 0 || !t.online() {
		return
	}
	resolved, err := t.resolve(plan)
	if errors.Is(err, sqlerr.UnresolvedRoutine) || errors.Is(err, sqlerr.Unsupported) || errors.Is(err, sqlerr.Condition("UNSUPPORTED_DATATYPE")) {
		return // Glint has no answer to differ from.
	}
	if err != nil && relation == nil {
		t.check(err)
	} else if err != nil {
		_, theirs := t.server.Fields(t.ctx, relation)
		t.check(theirs)
	}
	for _, s := range suspects {
		if err != nil || s.shows(resolved) {
			t.differs(s.difference, s.origin, "%s", s.what)
		}
	}
}

func hasCaseTwins(resolved logical.Plan) (found bool) {
	spellings := map[string]string{}
	eachNode(resolved, func(p logical.Plan) {
		for _, column := range p.Output() {
			key := strings.ToLower(column.Name)
			found = found || spellings[key] != "" && spellings[key] != column.Name
			spellings[key] = column.Name
		}
	})
	return found
}

// Named returns a plan's relation and its columns, with Glint's names for those that are named after their expressions.
func (t *Translator) Named(plan logical.Plan, relation *pb.Relation) (*pb.Relation, []*pb.DataType_Field, error) {
	fields, err := t.server.Fields(t.ctx, relation)
	theirs := mapped(fields, (*pb.DataType_Field).GetName)
	if err != nil || !slices.ContainsFunc(theirs, func(name string) bool { return strings.Contains(name, "(") }) {
		return relation, fields, err
	}
	resolved, err := t.resolve(plan)
	if err != nil || len(resolved.Output()) != len(fields) {
		return relation, fields, t.ctx.Err()
	}
	for i, column := range resolved.Output() {
		fields[i].Name = column.Name
	}
	if ours := mapped(fields, (*pb.DataType_Field).GetName); !slices.Equal(ours, theirs) {
		relation = &pb.Relation{ToDf: &pb.Names{Input: relation, Names: ours}}
	}
	return relation, fields, nil
}

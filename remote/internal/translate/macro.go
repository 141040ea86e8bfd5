package translate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// macro expands a call over the columns that the server finds for its input.
func (s scope) macro(p *logical.Macro) *pb.Relation {
	if !s.online() {
		return &pb.Relation{}
	}
	schema, err := s.server.Schema(s.ctx, s.plan(p.Input))
	if s.check(err); err != nil {
		return &pb.Relation{}
	}
	expanded, err := p.Expand(logical.MacroCall{Args: p.Args, Input: p.Input, Schema: schema, TypeOf: s.typeOf})
	if s.check(sqlerr.At(p.Origin, err)); err != nil {
		return &pb.Relation{}
	}
	if expanded == p.Input { // Each node needs a relation of its own to carry its number.
		expanded = &logical.Project{Items: []expr.Expr{&expr.Star{}}, Input: p.Input}
	}
	return s.plan(expanded)
}

// typeOf asks the server for the type of an expression over the node's only input.
func (s scope) typeOf(e expr.Expr) (*columnar.Type, error) {
	relation := s.plan(&logical.Project{Items: []expr.Expr{e}, Input: s.node.Children()[0]})
	if s.err != nil {
		return nil, s.err
	}
	schema, err := s.server.Schema(s.ctx, relation)
	if err != nil {
		return nil, err
	}
	if len(schema) != 1 {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "%s stands for %d columns, where one is needed.", e, len(schema))
	}
	return schema[0].Type, nil
}

// expansion returns what an expression's macro stands for. Until the server may be asked, that is its first argument.
func (s scope) expansion(m *expr.Macro) expr.Expr {
	if s.inLambda || len(s.node.Children()) != 1 {
		s.refuse(m.Origin, "%s, in a lambda or a join's condition,", m)
	}
	types := make([]*columnar.Type, len(m.Args))
	for i, arg := range m.Args {
		if constant, ok := arg.(*expr.Literal); ok {
			types[i] = constant.Type()
		} else if s.online() {
			var err error
			types[i], err = s.typeOf(arg)
			s.check(err)
		}
	}
	if !s.online() {
		return m.Args[0]
	}
	expanded, err := m.Expand(m.Args, types)
	if s.check(sqlerr.At(m.Origin, err)); err != nil {
		return m.Args[0]
	}
	return expanded
}

// parts returns the parts of a name, whose dots are its own if a column is spelled so.
func (s scope) parts(name *expr.Name) []string {
	if name.Whole == "" || s.countColumns(s.node, name.Whole) == 0 {
		return name.Parts
	}
	if s.countColumns(s.node, name.Parts[0]) > 0 { // Glint's analyzer says whether the name is also a path.
		_, err := s.resolve(s.node)
		s.check(err)
	}
	return []string{name.Whole}
}

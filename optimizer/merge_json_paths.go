package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// mergeJSONPaths has a projection or an aggregate parse a column of JSON once, however many paths it takes from it.
// The calls become fields of one call, which the evaluator then shares.
//
//	get_json_object(j, '$.a'), get_json_object(j, '$.b')  =>  get_json_objects(j, '$.a', '$.b').c0, get_json_objects(j, '$.a', '$.b').c1
func (o *Optimizer) mergeJSONPaths(p logical.Plan) logical.Plan {
	switch p.(type) {
	case *logical.Project, *logical.Aggregate:
	default:
		return p
	}
	paths := map[expr.ID][]expr.Expr{}
	for _, e := range logical.Exprs(p) {
		for _, call := range tree.Collect[*expr.Call](e) {
			if column, path := asJSONPath(call); column != nil && indexOf(paths[column.ID], path) < 0 {
				paths[column.ID] = append(paths[column.ID], path)
			}
		}
	}
	if len(paths) == 0 {
		return p
	}
	merged := map[expr.ID]expr.Expr{}
	return p.MapExprs(func(e expr.Expr) expr.Expr {
		return expr.TransformUp(e, func(e expr.Expr) expr.Expr {
			column, path := asJSONPath(e)
			if column == nil || len(paths[column.ID]) < 2 {
				return e
			}
			if merged[column.ID] == nil {
				merged[column.ID] = o.builder.Call("get_json_objects", append([]expr.Expr{column}, paths[column.ID]...)...)
			}
			return &expr.GetField{Input: merged[column.ID], Index: indexOf(paths[column.ID], path)}
		})
	})
}

// asJSONPath returns the arguments of get_json_object, if they are a column and a constant.
func asJSONPath(e expr.Expr) (*expr.Attribute, *expr.Literal) {
	call := rewrite.AsCall(e, "get_json_object")
	if call == nil {
		return nil, nil
	}
	column, _ := call.Args[0].(*expr.Attribute)
	path, isConstant := call.Args[1].(*expr.Literal)
	if !isConstant || rewrite.IsNull(path) {
		return nil, nil
	}
	return column, path
}

func indexOf(list []expr.Expr, e expr.Expr) int {
	return slices.IndexFunc(list, func(other expr.Expr) bool { return expr.Equal(other, e) })
}

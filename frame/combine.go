package frame

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Join pairs each row with the matching rows of right. On is either the names of columns that both frames have,
// which then appear once, or conditions:
//
//	orders.Join(users, "user_id")
//	orders.Join(users, orders.Col("buyer").Eq(users.Col("id")))
//
// A name may be that of a field, such as "user.id". Both frames then keep their structs.
func (df *DataFrame) Join(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.InnerJoin, df, right, on)
}

// LeftJoin is Join, but also keeps this frame's rows that have no match, with nulls for right's columns.
func (df *DataFrame) LeftJoin(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.LeftJoin, df, right, on)
}

// RightJoin is Join, but also keeps right's rows that have no match.
func (df *DataFrame) RightJoin(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.RightJoin, df, right, on)
}

// FullJoin is Join, but also keeps the rows of both frames that have no match.
func (df *DataFrame) FullJoin(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.FullJoin, df, right, on)
}

// SemiJoin keeps the rows that have a match in right, and adds no columns.
func (df *DataFrame) SemiJoin(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.SemiJoin, df, right, on)
}

// AntiJoin keeps the rows that have no match in right.
func (df *DataFrame) AntiJoin(right *DataFrame, on ...expr.ColumnOrName) *DataFrame {
	return df.step().join(logical.AntiJoin, df, right, on)
}

// CrossJoin pairs every row with every row of right.
func (df *DataFrame) CrossJoin(right *DataFrame) *DataFrame {
	s := df.step()
	return s.frame(&logical.UnresolvedJoin{Left: df.plan, Right: s.input(right), Origin: s.origin})
}

func (s *step) join(kind logical.JoinType, left, right *DataFrame, on []expr.ColumnOrName) *DataFrame {
	join := &logical.UnresolvedJoin{Type: kind, Left: left.plan, Right: s.input(right), Origin: s.origin}
	for _, arg := range on {
		switch arg := arg.(type) {
		case string:
			join.Using = append(join.Using, s.name(arg))
		case []string:
			join.Using = append(join.Using, s.joinNames(arg...)...)
		default:
			condition := expr.Unaliased(s.value(arg))
			if join.Condition != nil {
				condition = &expr.Invoke{Name: "and", Args: []expr.Expr{join.Condition, condition}, Origin: s.origin}
			}
			join.Condition = condition
		}
	}
	if (join.Condition == nil) == (len(join.Using) == 0) {
		s.refuse("A join takes either column names or conditions. CrossJoin pairs all rows.")
	}
	return s.frame(join)
}

func (s *step) joinNames(texts ...string) []*expr.Name {
	names := make([]*expr.Name, len(texts))
	for i, text := range texts {
		names[i] = s.name(text)
	}
	return names
}

// Union appends the rows of other, matching columns by position. Like UNION ALL, it keeps duplicates.
func (df *DataFrame) Union(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.UnionOp, All: true}, df, other)
}

// UnionByName is Union, matching columns by name. Both frames must have the same ones.
func (df *DataFrame) UnionByName(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.UnionOp, All: true, ByName: true}, df, other)
}

// UnionByNameAllowMissing is UnionByName, with nulls for the columns that a frame lacks.
func (df *DataFrame) UnionByNameAllowMissing(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.UnionOp, All: true, ByName: true, AllowMissing: true}, df, other)
}

// Intersect keeps one of each row that other has too.
func (df *DataFrame) Intersect(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.IntersectOp}, df, other)
}

// IntersectAll keeps each row as many times as both frames have it.
func (df *DataFrame) IntersectAll(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.IntersectOp, All: true}, df, other)
}

// Except keeps one of each row that other does not have.
func (df *DataFrame) Except(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.ExceptOp}, df, other)
}

// ExceptAll removes each row as many times as other has it.
func (df *DataFrame) ExceptAll(other *DataFrame) *DataFrame {
	return df.step().combine(logical.SetOperation{Operator: logical.ExceptOp, All: true}, df, other)
}

func (s *step) combine(operation logical.SetOperation, left, right *DataFrame) *DataFrame {
	operation.Left, operation.Right, operation.Origin = left.plan, s.input(right), s.origin
	return s.frame(&operation)
}

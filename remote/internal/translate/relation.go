package translate

import (
	"math"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
)

var joinTypes = map[logical.JoinType]pb.Join_Type{
	logical.InnerJoin: pb.Join_INNER, logical.LeftJoin: pb.Join_LEFT, logical.RightJoin: pb.Join_RIGHT,
	logical.FullJoin: pb.Join_FULL, logical.SemiJoin: pb.Join_SEMI, logical.AntiJoin: pb.Join_ANTI,
}

var setTypes = map[logical.SetOperator]pb.SetOperation_Type{
	logical.UnionOp: pb.SetOperation_UNION, logical.IntersectOp: pb.SetOperation_INTERSECT, logical.ExceptOp: pb.SetOperation_EXCEPT,
}

// relation translates one node, whose children have been.
func (t *Translator) relation(p logical.Plan) *pb.Relation {
	s := scope{Translator: t, node: p}
	switch p := p.(type) {
	case *text:
		return t.text(p)
	case *logical.Command:
		return t.change(p)
	case *logical.Relation:
		return t.table(p)
	case *logical.Read:
		return t.read(p)
	case *logical.Scan:
		return t.upload(p)
	case *logical.TableFunction:
		return &pb.Relation{Sql: &pb.SQL{Text: "SELECT * FROM " + s.sql(p.Call)}}
	case *logical.Project:
		return &pb.Relation{Project: &pb.Project{Input: t.plan(p.Input), Items: mapped(p.Items, s.expression)}}
	case *logical.WithColumns:
		items := mapped(p.Items, func(e expr.Expr) *pb.Expression_Alias { return s.expression(e).Alias })
		return &pb.Relation{WithColumns: &pb.WithColumns{Input: t.plan(p.Input), Items: items}}
	case *logical.Rename:
		return &pb.Relation{Rename: &pb.Rename{Input: t.plan(p.Input), Pairs: []*pb.Rename_Pair{{From: p.From, To: p.To}}}}
	case *logical.Drop:
		return s.drop(p)
	case *logical.Alias:
		return s.alias(p)
	case *logical.Filter:
		return &pb.Relation{Filter: &pb.Filter{Input: t.plan(p.Input), Condition: s.expression(p.Condition)}}
	case *logical.Macro:
		return s.macro(p)
	case *logical.FillNull:
		return &pb.Relation{FillNull: &pb.FillNull{Input: t.plan(p.Input), Values: []*pb.Literal{s.filler(p.Value)}}}
	case *logical.DropNull:
		return &pb.Relation{DropNull: &pb.DropNull{Input: t.plan(p.Input), Columns: mapped(p.Columns, s.sql)}}
	case *logical.Distinct:
		return &pb.Relation{Deduplicate: &pb.Deduplicate{Input: t.plan(p.Input), Columns: mapped(p.On, expr.Expr.String), AllColumns: new(len(p.On) == 0)}}
	case *logical.Sort:
		return &pb.Relation{Sort: &pb.Sort{Input: t.plan(p.Input), Keys: mapped(p.Keys, s.sortKey), Global: new(!p.WithinPartitions)}}
	case *logical.Limit:
		return s.limit(p)
	case *logical.Sample:
		t.checkSample(p)
		return &pb.Relation{Sample: &pb.Sample{Input: t.plan(p.Input), Fraction: p.Fraction, Seed: p.Seed}}
	case *logical.Repartition:
		return s.repartition(p)
	case *logical.Hint:
		return &pb.Relation{Hint: &pb.Hint{Input: t.plan(p.Input), Name: p.Name, Args: mapped(p.Args, s.expression)}}
	case *logical.UnresolvedJoin:
		return s.join(p)
	case *logical.SetOperation:
		return &pb.Relation{SetOperation: &pb.SetOperation{
			Left: t.plan(p.Left), Right: t.plan(p.Right), Type: setTypes[p.Operator], All: &p.All, ByName: &p.ByName, AllowMissing: &p.AllowMissing,
		}}
	case *logical.Group:
		return s.group(p)
	case *logical.Pivot:
		return s.pivot(p)
	case *logical.Unpivot:
		return s.unpivot(p)
	case *logical.Describe:
		return &pb.Relation{Describe: &pb.Names{Input: t.plan(p.Input), Names: mapped(p.Columns, s.sql)}}
	}
	return s.unknown()
}

func (t *Translator) table(p *logical.Relation) *pb.Relation {
	if namesFiles(p) {
		return t.read(t.readOfPath(p.Name[0], p.Name[1], p.Origin))
	}
	return &pb.Relation{Read: &pb.Read{Table: &pb.Read_Table{Name: t.note(quote(p.Name...), p.Origin)}}}
}

// unknown refuses a node that no data frame call builds, as Session.FromPlan can give.
func (s scope) unknown() *pb.Relation {
	s.refuse(nil, "The plan node %q, unless it is written in SQL,", s.node)
	return &pb.Relation{}
}

func (s scope) count(n int64) int32 {
	if n > math.MaxInt32 {
		s.refuse(nil, "The number %d in %q, which is more than an int holds,", n, s.node)
	}
	return int32(n)
}

// optional leaves out a count of 0.
func (s scope) optional(n int) *int32 {
	if n == 0 {
		return nil
	}
	return new(s.count(int64(n)))
}

func (s scope) drop(p *logical.Drop) *pb.Relation {
	drop := &pb.Drop{Input: s.plan(p.Input)}
	for _, column := range p.Columns {
		if name, ok := column.(*expr.Name); ok && len(name.Parts) == 1 && name.Of == nil {
			drop.Names = append(drop.Names, name.Parts[0])
		} else {
			drop.Columns = append(drop.Columns, s.expression(column))
		}
	}
	return &pb.Relation{Drop: drop}
}

func (s scope) alias(p *logical.Alias) *pb.Relation {
	out := s.plan(p.Input)
	if p.Columns != nil {
		if out = (&pb.Relation{ToDf: &pb.Names{Input: out, Names: p.Columns}}); p.Name == "" {
			return out
		}
	}
	return &pb.Relation{Alias: &pb.Alias{Input: out, Name: p.Name}}
}

func (s scope) limit(p *logical.Limit) *pb.Relation {
	out := s.plan(p.Input)
	if p.Offset > 0 || p.N == logical.NoLimit {
		out = &pb.Relation{Offset: &pb.Count{Input: out, N: s.count(p.Offset)}}
	}
	if p.N != logical.NoLimit {
		out = &pb.Relation{Limit: &pb.Count{Input: out, N: s.count(p.N)}}
	}
	return out
}

func (s scope) repartition(p *logical.Repartition) *pb.Relation {
	input, keys := s.plan(p.Input), mapped(p.Keys, s.key)
	for _, key := range p.RangeKeys {
		keys = append(keys, &pb.Expression{SortKey: s.sortKey(key)})
	}
	switch {
	case len(keys) > 0:
		return &pb.Relation{RepartitionBy: &pb.RepartitionBy{Input: input, Keys: keys, Partitions: s.optional(p.Partitions)}}
	case p.Partitions > 0:
		return &pb.Relation{Repartition: &pb.Repartition{Input: input, Partitions: s.count(int64(p.Partitions)), Shuffle: new(true)}}
	}
	return &pb.Relation{Hint: &pb.Hint{Input: input, Name: "rebalance"}}
}

func (s scope) join(p *logical.UnresolvedJoin) *pb.Relation {
	if p.AsOf != nil {
		s.refuse(p.Origin, "AsOfJoin")
	}
	if p.Natural || p.Lateral {
		return s.unknown()
	}
	join := &pb.Join{Left: s.plan(p.Left), Right: s.plan(p.Right), Type: joinTypes[p.Type], Using: mapped(p.Using, (*expr.Name).String)}
	if p.Condition != nil {
		join.Condition = s.expression(p.Condition)
	} else if len(p.Using) == 0 && p.Type == logical.InnerJoin {
		join.Type = pb.Join_CROSS
	}
	return &pb.Relation{Join: join}
}

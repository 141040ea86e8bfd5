package analyzer

import (
	"cmp"
	"maps"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

var joinHints = map[string]logical.JoinStrategy{
	"BROADCAST": logical.Broadcast, "BROADCASTJOIN": logical.Broadcast, "MAPJOIN": logical.Broadcast,
	"MERGE": logical.SortMerge, "SHUFFLE_MERGE": logical.SortMerge, "MERGEJOIN": logical.SortMerge,
	"SHUFFLE_HASH": logical.ShuffledHash, "SHUFFLE_REPLICATE_NL": logical.Cartesian,
}

// hint applies a hint. As in Spark, one that is unknown or names no table does nothing.
func (s scope) hint(n *logical.Hint) *relation {
	name := strings.ToUpper(n.Name)
	strategy, isJoinHint := joinHints[name]
	if isJoinHint && len(n.Args) > 0 {
		hints := map[string]logical.JoinStrategy{}
		for _, arg := range n.Args {
			hints[strings.ToLower(s.spell(arg))] = strategy
		}
		maps.Copy(hints, s.hints) // the earlier hint wins
		s.hints = hints
		return s.plan(n.Input)
	}
	input := s.plan(n.Input)
	if name == "REPARTITION" || name == "REPARTITION_BY_RANGE" {
		return s.repartition(input, s.partitioningHint(n.Args, name != "REPARTITION"))
	}
	hinted := input.over(input.plan)
	hinted.hint = cmp.Or(strategy, input.hint)
	return hinted
}

func (s scope) partitioningHint(args []expr.Expr, byRange bool) *logical.Repartition {
	n := &logical.Repartition{}
	for i, arg := range args {
		switch count, ok := arg.(*expr.Literal); {
		case ok && (i > 0 || !count.Type().IsInteger() || count.IsNull() || count.Value.Int64(0) < 1):
			s.fail("INVALID_PARAMETER_VALUE", "A partitioning hint takes a positive number and columns, not %s.", arg)
		case ok:
			n.Partitions = int(count.Value.Int64(0))
		case byRange:
			n.RangeKeys = append(n.RangeKeys, expr.ToSortKey(arg))
		default:
			n.Keys = append(n.Keys, arg)
		}
	}
	return n
}

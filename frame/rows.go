package frame

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Filter keeps the rows where a condition is true. The condition is an expr.Column, a column's name, or SQL.
func (df *DataFrame) Filter(condition expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Filter{Condition: expr.Unaliased(s.selected(condition)), Input: df.plan})
}

// DropNull drops the rows that have a null or a NaN in any of the named columns, or in any column.
func (df *DataFrame) DropNull(columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.DropNull{Columns: s.names(columns), Input: df.plan})
}

// DropAllNull drops the rows that have nothing but null and NaN in the named columns, or in all.
func (df *DataFrame) DropAllNull(columns ...string) *DataFrame {
	return df.step().keepNonNull("DropAllNull", df, 1, columns)
}

// KeepNonNull keeps the rows that have at least n values other than null and NaN in the named columns, or in all.
func (df *DataFrame) KeepNonNull(n int, columns ...string) *DataFrame {
	return df.step().keepNonNull("KeepNonNull", df, n, columns)
}

func (s *step) keepNonNull(method string, df *DataFrame, n int, columns []string) *DataFrame {
	least := s.value(s.count("number of values", n))
	return s.macro(method, df.plan, s.names(columns), func(call logical.MacroCall) (logical.Plan, error) {
		chosen, err := s.typedColumns(call, anyType)
		count := expr.Lit(0)
		for _, c := range chosen {
			count = count.Add(expr.Wrap(s.isPresent(c.value.Expr(), c.typ)).Cast(columnar.Int))
		}
		return &logical.Filter{Condition: s.call(">=", count.Expr(), least), Input: call.Input}, err
	})
}

// Distinct keeps one of each set of equal rows.
func (df *DataFrame) Distinct() *DataFrame { return df.step().frame(&logical.Distinct{Input: df.plan}) }

// DropDuplicates keeps the first of each set of rows that are equal in the named columns, or in all. On a cluster, it keeps any one.
func (df *DataFrame) DropDuplicates(columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Distinct{On: s.names(columns), Input: df.plan})
}

// OrderBy sorts the rows: ascending with nulls first, unless a key says otherwise with Desc or NullsLast.
func (df *DataFrame) OrderBy(keys ...expr.ColumnOrName) *DataFrame {
	return df.step().sorting("OrderBy", df.plan, keys, func(input logical.Plan, keys []*expr.SortKey) logical.Plan {
		return &logical.Sort{Keys: keys, Input: input}
	})
}

// Limit keeps the first n rows.
func (df *DataFrame) Limit(n int) *DataFrame {
	s := df.step()
	return s.frame(&logical.Limit{N: s.count("limit", n), Input: df.plan})
}

// Offset skips the first n rows.
func (df *DataFrame) Offset(n int) *DataFrame {
	s := df.step()
	return s.frame(&logical.Limit{N: logical.NoLimit, Offset: s.count("offset", n), Input: df.plan})
}

// Repartition regroups the rows into n partitions, by the hash of the keys or, without keys, in turn. If n is 0 the
// engine chooses.
func (df *DataFrame) Repartition(n int, keys ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Repartition{Partitions: int(s.count("number of partitions", n)), Keys: s.columns(keys), Input: df.plan})
}

// RepartitionByRange regroups the rows into n partitions of about equal size, each with a range of the keys.
func (df *DataFrame) RepartitionByRange(n int, keys ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	s.count("number of partitions", n)
	return s.sorting("RepartitionByRange", df.plan, keys, func(input logical.Plan, keys []*expr.SortKey) logical.Plan {
		return &logical.Repartition{Partitions: n, RangeKeys: keys, Input: input}
	})
}

// SortWithinPartitions sorts each partition by itself.
func (df *DataFrame) SortWithinPartitions(keys ...expr.ColumnOrName) *DataFrame {
	return df.step().sorting("SortWithinPartitions", df.plan, keys, func(input logical.Plan, keys []*expr.SortKey) logical.Plan {
		return &logical.Sort{Keys: keys, WithinPartitions: true, Input: input}
	})
}

// Hint gives one of Spark's hints. "broadcast", "shuffle_hash", "merge" and "shuffle_replicate_nl" choose the strategy
// of the join that this frame is a side of; "repartition" and its kin take a number and columns. As in Spark, an unknown
// hint has no effect.
func (df *DataFrame) Hint(name string, args ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Hint{Name: name, Args: s.columns(args), Input: df.plan})
}

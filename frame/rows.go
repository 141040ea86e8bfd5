package frame

import (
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

// Distinct keeps one of each set of equal rows.
func (df *DataFrame) Distinct() *DataFrame { return df.step().frame(&logical.Distinct{Input: df.plan}) }

// DropDuplicates keeps one of each set of rows that are equal in the named columns, or in all.
func (df *DataFrame) DropDuplicates(columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Distinct{On: s.names(columns), Input: df.plan})
}

// OrderBy sorts the rows: ascending with nulls first, unless a key says otherwise with Desc or NullsLast.
func (df *DataFrame) OrderBy(keys ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Sort{Keys: s.sortKeys(keys), Input: df.plan})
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

// Sample keeps each row with the given probability. The same seed picks the same rows of the same input.
func (df *DataFrame) Sample(fraction float64, seed int64) *DataFrame {
	s := df.step()
	return s.frame(&logical.Sample{Fraction: fraction, Seed: &seed, Input: df.plan, Origin: s.origin})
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
	return s.frame(&logical.Repartition{Partitions: int(s.count("number of partitions", n)), RangeKeys: s.sortKeys(keys), Input: df.plan})
}

// SortWithinPartitions sorts each partition by itself.
func (df *DataFrame) SortWithinPartitions(keys ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Sort{Keys: s.sortKeys(keys), WithinPartitions: true, Input: df.plan})
}

// Hint gives one of Spark's hints. "broadcast", "shuffle_hash", "merge" and "shuffle_replicate_nl" choose the strategy
// of the join that this frame is a side of; "repartition" and its kin take a number and columns. As in Spark, an unknown
// hint has no effect.
func (df *DataFrame) Hint(name string, args ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Hint{Name: name, Args: s.columns(args), Input: df.plan})
}

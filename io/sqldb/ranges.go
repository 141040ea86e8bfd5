package sqldb

import (
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// mostRanges is far more than any database has connections for.
const mostRanges = 10_000

// InRanges returns a result of [Database.Table] or [Database.Query] that is read by several queries
// at once, as with Spark's partitionColumn. Each takes one of count equal ranges between the column's
// least and greatest values, so the column should have an index. It must hold integers, decimals, dates or timestamps.
//
// The queries do not share a snapshot: a row that changes during the scan may be missed, or read twice.
func InRanges(source io.Table, column string, count int) (io.Table, error) {
	t, ok := source.(*table)
	if !ok {
		return nil, sqlerr.New(sqlerr.InvalidOptions, "Only a database's table or query can be read in ranges.")
	}
	position := slices.IndexFunc(t.schema, func(f columnar.Field) bool { return f.Name == column })
	if position < 0 {
		return nil, sqlerr.New(sqlerr.InvalidOptions, "There is no column `%s` in %s.", column, t.name)
	}
	if typ := t.schema[position].Type; !typ.IsInteger() && typ.Kind != columnar.KindDecimal && !typ.IsDatetime() {
		return nil, sqlerr.New(sqlerr.InvalidOptions, "The column `%s` is %v. Ranges need integers, decimals, dates or timestamps.", column, typ)
	}
	if count < 1 || count > mostRanges {
		return nil, sqlerr.New(sqlerr.InvalidOptions, "The number of ranges must be from 1 to %d.", mostRanges)
	}
	ranged := *t
	ranged.rangeColumn, ranged.rangeCount = position, count
	return &ranged, nil
}

// split returns queries that give each of whole's rows once. The first and the last
// range are open-ended, so that holds whatever the bounds are.
func (t *table) split(ctx context.Context, whole query) ([]query, error) {
	least, greatest, found, err := t.extremes(ctx, whole)
	if err != nil {
		return nil, err
	}
	bounds := divide(least, greatest, t.rangeCount)
	if !found || len(bounds) == 0 {
		return []query{whole}, nil
	}
	column := t.column(t.rangeColumn)
	queries := make([]query, len(bounds)+1)
	for i := range queries {
		q := whole.clone()
		switch {
		case i == 0:
			q.where("(" + column + " < " + q.bind(t.boundValue(bounds[0])) + " OR " + column + " IS NULL)")
		case i < len(bounds):
			q.where(column + " >= " + q.bind(t.boundValue(bounds[i-1])))
			q.where(column + " < " + q.bind(t.boundValue(bounds[i])))
		default:
			q.where(column + " >= " + q.bind(t.boundValue(bounds[i-1])))
		}
		queries[i] = q
	}
	return queries, nil
}

// extremes returns about the least and the greatest value of the range column, as a number, days or microseconds.
func (t *table) extremes(ctx context.Context, whole query) (least, greatest int64, found bool, err error) {
	q, column, typ := whole.clone(), t.columns[t.rangeColumn], t.schema[t.rangeColumn].Type
	q.selected = nil
	for _, function := range []string{"MIN", "MAX"} {
		q.selected = append(q.selected, column.selecting(function+"("+t.column(t.rangeColumn)+")"))
	}
	row := t.DB.QueryRowContext(ctx, q.text(), q.args...)
	if !typ.IsDatetime() {
		var low, high sql.NullFloat64
		err = row.Scan(&low, &high)
		return nearestInt64(low.Float64), nearestInt64(high.Float64), low.Valid, err
	}
	both := &receiver{Builder: columnar.NewBuilder(typ)}
	if err := row.Scan(both, both); err != nil {
		return 0, 0, false, err
	}
	values := both.Finish()
	return values.Int64(0), values.Int64(1), !values.IsNull(0), nil
}

func nearestInt64(x float64) int64 {
	switch {
	case x <= math.MinInt64:
		return math.MinInt64
	case x < math.MaxInt64:
		return int64(x)
	default:
		return math.MaxInt64
	}
}

// divide returns the rising bounds between at most count ranges of about one width.
func divide(least, greatest int64, count int) (bounds []int64) {
	if greatest <= least {
		return nil
	}
	span := uint64(greatest) - uint64(least)
	width := span/uint64(count) + 1
	for i := uint64(1); width > 0 && i <= span/width; i++ {
		bounds = append(bounds, least+int64(i*width))
	}
	return bounds
}

func (t *table) boundValue(bound int64) any {
	if typ := t.schema[t.rangeColumn].Type; typ.IsDatetime() {
		return t.Dialect.argument(columnar.IntScalar(typ, bound), 0)
	}
	return bound
}

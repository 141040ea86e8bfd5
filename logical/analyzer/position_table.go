package analyzer

import (
	"context"
	"errors"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
)

// withPosition returns a scan of the same columns and one more: each row's position in the table.
func withPosition(scan *logical.Scan, position *expr.Attribute) *logical.Scan {
	columns := append(slices.Clip(scan.Columns), position)
	table := &positionTable{source: scan.Table, positions: scan.Positions, schema: expr.Schema(columns)}
	extended := &logical.Scan{Table: table, Name: scan.Name, Columns: columns}
	for i := range columns {
		extended.Positions = append(extended.Positions, i)
	}
	return extended
}

// A positionTable is some columns of a source, and last the position.
type positionTable struct {
	source    io.Table
	positions []int
	schema    columnar.Schema
}

func (t *positionTable) Schema() columnar.Schema { return t.schema }

// inSource returns the source's places for the wanted columns. The position has none.
func (t *positionTable) inSource(wanted []int) (positions []int) {
	for _, column := range wanted {
		if column < len(t.positions) {
			positions = append(positions, t.positions[column])
		}
	}
	return positions
}

func (t *positionTable) Statistics(ctx context.Context, wanted []int) (io.Statistics, error) {
	described, ok := t.source.(io.Described)
	if !ok {
		return io.Statistics{}, errors.ErrUnsupported
	}
	statistics, err := described.Statistics(ctx, t.inSource(wanted))
	if at := slices.Index(wanted, len(t.positions)); at >= 0 && err == nil {
		statistics.Columns = slices.Insert(slices.Clip(statistics.Columns), at, io.ColumnStatistics{Distinct: statistics.Rows})
	}
	return statistics, err
}

func (t *positionTable) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	open := func(request io.Request) (io.Scan, error) { return t.source.Scan(ctx, request) }
	at := slices.Index(request.Positions, len(t.positions))
	request.Positions = t.inSource(request.Positions)
	if at < 0 {
		return open(request)
	}
	request.Schema = slices.Delete(slices.Clone(request.Schema), at, at+1)
	request.Ranking = nil
	predicates := request.Predicates
	request.Predicates = func() (passed []io.Predicate) {
		for _, predicate := range predicates() {
			if predicate.Column != at {
				predicate.Column = skipping(at, predicate.Column)
				passed = append(passed, predicate)
			}
		}
		return passed
	}
	scan, err := io.ScanPositioned(request, open)
	if err != nil {
		return nil, err
	}
	return positionScan{scan, at}, nil
}

// skipping returns a column's index once the column at another is left out.
func skipping(at, column int) int { return column - columnar.Bit(column > at) }

// A positionScan gives the position as column number at.
type positionScan struct {
	io.Scan
	at int
}

func (s positionScan) NewReader() io.Reader {
	return &positionReader{Reader: s.Scan.NewReader(), at: s.at}
}

type positionReader struct {
	io.Reader
	at, rows int
}

func (r *positionReader) Next(a *columnar.Arena) (_ int, err error) {
	r.rows, err = r.Reader.Next(a)
	return r.rows, err
}

func (r *positionReader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	if i != r.at {
		return r.Reader.Column(a, skipping(r.at, i), selection)
	}
	if selection == nil {
		selection = a.Sequence(0, r.rows)
	}
	start := r.Reader.(io.Positioned).Position()
	first := int64(start.File)<<expr.RowBits + start.Row
	positions := columnar.Alloc[int64](a, len(selection))
	for j, row := range selection {
		positions[j] = first + int64(row)
	}
	return columnar.Of(a, columnar.BigInt, positions), nil
}

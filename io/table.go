// Package io defines what the engine reads from and writes to. Each format or
// store is a subpackage that implements these interfaces, as a program's own
// sources can.
package io

import (
	"context"

	"github.com/glintdf/glint/columnar"
)

// A Table is rows that can be scanned any number of times, also concurrently.
type Table interface {
	Schema() columnar.Schema
	Scan(ctx context.Context, request Request) (Scan, error)
}

// Coded is a Table that has one dictionary for all rows of some columns.
type Coded interface {
	// Dictionary returns the frozen vector that is the Base of every batch of the column at a
	// position, or nil if there is none. No two of its rows are equal.
	Dictionary(position int) *columnar.Vector
}

// A Request says what a scan is wanted for.
type Request struct {
	// Positions are the wanted columns' places in the table's schema. There may
	// be none, when only the number of rows matters.
	Positions []int
	// Schema has their names and the types to deliver, whose structs may lack
	// fields that the table's have.
	Schema columnar.Schema
	// Predicates returns conditions that every wanted row meets, so that the table
	// can skip others. The engine still tests each row. The conditions may tighten
	// while the scan runs. It is never nil, and safe for concurrent use.
	Predicates func() []Predicate
	// Limit, if positive, is how many of the first rows are wanted.
	Limit int64
	// Rows, unless nil, are the indexes of the only wanted rows of a file, in ascending order. It may give others too.
	Rows []int64
	// Ranking, unless nil, lets the table hand out its morsels in any order.
	Ranking *Ranking
	// BatchRows is the most rows that a batch should have.
	BatchRows int
	// Threads is the most readers there will be.
	Threads int
	// Numbered means that readers which are Positioned will be asked for their positions.
	Numbered bool
	// Malformed, unless nil, is told of records that the table drops or reads as
	// nulls because its options ask for that. It is safe for concurrent use.
	Malformed func(records int)
}

// A Scan is one pass over a table, cut into morsels that readers claim in order.
type Scan interface {
	// Morsels returns at most how many morsels there are, or 0 if that is unknown.
	Morsels() int
	// NewReader returns a reader for one worker.
	NewReader() Reader
	// Close is called once no reader is in use.
	Close() error
}

// A Reader reads one morsel after another, a batch at a time. It decodes a column
// only when asked, so a filter on one column spares the others' rejected rows.
type Reader interface {
	// Claim takes the scan's next morsel, and reports whether there was one. Only
	// one reader of a scan is in Claim at a time, so real work belongs in Next.
	Claim() (bool, error)
	// Next moves to the morsel's next batch and returns its number of rows, or 0
	// at the end of the morsel.
	Next(a *columnar.Arena) (int, error)
	// Column returns column i of the request for the selected rows of the batch,
	// in ascending order, or for all if selection is nil. It is called at most once
	// for each column and batch. The result is valid until Next or Claim.
	Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error)
	// Size returns the bytes that the reader holds, for the memory pool.
	Size() int64
}

// A Releaser is a Reader that can give up its buffers between two morsels. The engine asks for that when
// the query's rows may lie unread for long.
type Releaser interface {
	// Release is called after Next has returned 0. Other readers may be in use, and in Claim.
	Release()
}

// A RangeSelector is a Reader that can test integers without decoding them.
type RangeSelector interface {
	// SelectRange returns the rows of the batch that pass, in ascending order. If it reports false,
	// the engine decodes the column and tests that. Column may follow either way.
	SelectRange(a *columnar.Arena, test Range) (rows []int32, ok bool, err error)
}

// Package table defines a table as a versioned set of data files. The warehouse, plain folders and Hive's tables
// all implement [Table], so scans, INSERT, MERGE and compaction are each written once.
//
// A reader takes a [Snapshot] and scans its files. A writer begins a [Transaction] on a snapshot, creates files
// in it, and commits a [Change] that says which files come and which go. Package files does the reading and
// writing of the files themselves.
package table

import (
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"iter"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// A Table has a history of snapshots, of which it may keep only the latest. It is safe for concurrent use.
type Table interface {
	// Snapshot returns the table as it was at some point. The caller must close it.
	Snapshot(ctx context.Context, at At) (Snapshot, error)
	// Begin starts a change of one of the table's snapshots, or refuses an operation that the table cannot do.
	// The caller must close the transaction before the snapshot.
	Begin(ctx context.Context, base Snapshot, operation Operation) (Transaction, error)
}

// Versioned is a Table that keeps its earlier snapshots.
type Versioned interface {
	// History returns the commits that it still knows, the newest first.
	History(ctx context.Context) ([]Commit, error)
	// Restore commits a version that has the rows and the schema of an earlier one.
	Restore(ctx context.Context, at At) error
	// Vacuum deletes the files that no recent version has, and returns how many. Retain, unless nil, says what is recent.
	Vacuum(ctx context.Context, retain *time.Duration) (int, error)
}

// ErrNoTable is wrapped by the error for a snapshot of a folder that holds no table yet. Begin, given no snapshot, creates one there.
var ErrNoTable = errors.New("not a table")

// Idempotent is a Transaction whose table remembers the numbered writes of applications.
type Idempotent interface {
	// Once numbers the commit. It reports whether the application has already made this write or a later one.
	Once(appID string, version int64) (done bool)
}

// A Commit describes how a version of a table came about.
type Commit struct {
	Version int64
	Time    time.Time
	// Operation and its Parameters, which are JSON, are as the writer recorded them.
	Operation, Parameters string
}

// At names a point in a table's history. The zero value is now.
type At struct {
	// Version, unless nil, is the number of a commit.
	Version *int64
	// Time, unless zero, picks the last commit that is not after it.
	Time time.Time
	// Ref, unless empty, is the name of a branch or a tag.
	Ref string
}

// IsNow reports whether the latest snapshot is meant.
func (at At) IsNow() bool { return at.Version == nil && at.Time.IsZero() && at.Ref == "" }

// A Snapshot is a table at one moment. It is safe for concurrent use.
type Snapshot interface {
	Schema() *Schema
	// Files lists the data files, always in the same order. It may leave out those in which no row meets all the
	// predicates, whose columns are positions in the schema; the caller tests the rest with [DataFile.MayMatch].
	Files(ctx context.Context, predicates []io.Predicate) iter.Seq2[DataFile, error]
	// Partitions lists the partitions by name, without opening or listing their files where it can.
	Partitions(ctx context.Context) ([]Partition, error)
	// FS returns the file system that the files' paths are in, or nil if they are ordinary paths and URLs.
	FS() fs.FS
	// Close lets the table delete files that later commits have removed.
	Close() error
}

// A Transaction is one commit in the making. Nothing of it is visible before that, and nothing is left of it if
// it is closed without one.
type Transaction interface {
	// Schema returns the one that new files must have.
	Schema() *Schema
	// SetSchema has the commit give the table another schema, before any file is created. A column or field that stays
	// keeps its Stored form, apart from a wider type. The table completes that of one that is new, which has no ID.
	SetSchema(schema *Schema) error
	// Create starts a data file, given one value for each partition column. It is safe for concurrent use.
	Create(partition []*columnar.Vector, extension string) (Output, error)
	// Commit applies a change wholly or not at all. If other commits have followed the base snapshot, it
	// fails with sqlerr.ConcurrentWrite where [Change.CheckAgainst] does, and otherwise comes after them.
	Commit(ctx context.Context, change Change) error
	Close() error
}

// An Output takes the bytes of a new data file, from one goroutine at a time.
type Output interface {
	stdio.Writer
	// Pause lets go of the file's descriptor until the next write.
	Pause() error
	// Finish ends the file, and returns its path, size and partition.
	Finish() (DataFile, error)
}

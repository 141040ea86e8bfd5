package statement

import (
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A Target is the table whose rows a statement changes.
type Target struct {
	Table *logical.Relation
	// Alias, unless empty, qualifies its columns in place of its name.
	Alias string
	// With are the common tables that the statement's expressions may read, outermost first.
	With []*logical.With
	// Exact is as in Insert.
	Exact bool
}

// Delete is DELETE FROM.
type Delete struct {
	Target
	// Condition is nil for every row.
	Condition expr.Expr
}

func (s *Delete) String() string { return "Delete " + s.Table.String() }

// Update is UPDATE.
type Update struct {
	Target
	Set []SetItem
	// Condition is nil for every row.
	Condition expr.Expr
}

func (s *Update) String() string { return "Update " + s.Table.String() }

// A SetItem gives a value to a column, or to a field of a struct column.
type SetItem struct {
	Column *expr.Name
	Value  expr.Expr
}

// Merge is MERGE INTO.
type Merge struct {
	Target
	Source logical.Plan
	On     expr.Expr
	// Clauses are tried in order, and the first that applies to a row decides what becomes of it.
	Clauses []MergeClause
	// EvolveSchema adds to the table the columns and fields that the clauses take from the source.
	EvolveSchema bool
}

func (s *Merge) String() string { return "Merge " + s.Table.String() }

// A Match is the kind of row that a MergeClause is for.
type Match uint8

// The kinds of row.
const (
	Matched            Match = iota // a row of the table with a row of the source
	NotMatched                      // a row of the source alone
	NotMatchedBySource              // a row of the table alone
)

// An Action is what a MergeClause does.
type Action uint8

// The actions.
const (
	UpdateRow Action = iota
	DeleteRow
	InsertRow
)

// A MergeClause is WHEN ... THEN ....
type MergeClause struct {
	When Match
	// Condition is nil for every row of that kind.
	Condition expr.Expr
	Action    Action
	// All sets each column from the source's column of the same name, in place of Set.
	All bool
	Set []SetItem
}

// Optimize is OPTIMIZE, which merges small files.
type Optimize struct {
	Table *logical.Relation
	// Condition, unless nil, picks partitions.
	Condition expr.Expr
}

func (s *Optimize) String() string { return "Optimize " + s.Table.String() }

// Restore is RESTORE TABLE.
type Restore struct {
	Table *logical.Relation
	// At has the option of a read that picks the version.
	At map[string]string
}

func (s *Restore) String() string { return "Restore " + s.Table.String() }

// Vacuum is VACUUM.
type Vacuum struct {
	Table *logical.Relation
	// Retain is nil for the table's own period.
	Retain *time.Duration
}

func (s *Vacuum) String() string { return "Vacuum " + s.Table.String() }

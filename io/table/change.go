package table

import (
	"context"
	"slices"

	"github.com/glintdf/glint/sqlerr"
)

// An Operation is the kind of statement that a commit comes from, spelled as in SQL.
type Operation string

// The operations.
const (
	Append    Operation = "INSERT"
	Overwrite Operation = "INSERT OVERWRITE" // of some partitions, or of all
	Replace   Operation = "REPLACE TABLE"    // nothing of the old table stays
	Truncate  Operation = "TRUNCATE TABLE"
	Delete    Operation = "DELETE"
	Update    Operation = "UPDATE"
	Merge     Operation = "MERGE"
	// ReplaceWhere deletes the rows that meet a condition, and adds others that do.
	ReplaceWhere Operation = "REPLACE WHERE"
	// Optimize moves rows between files and changes none.
	Optimize Operation = "OPTIMIZE"
	Alter    Operation = "ALTER TABLE"
	Restore  Operation = "RESTORE"
	Vacuum   Operation = "VACUUM"
)

// Retyping is a Transaction whose files are read by name. Once SetSchema has given a field of only nulls another type,
// other engines cannot read the files that have it, so the commit must rewrite them.
type Retyping interface {
	// OutdatedFiles returns those of the base snapshot.
	OutdatedFiles(ctx context.Context) ([]DataFile, error)
}

// A Change is what one commit does.
type Change struct {
	// Added are files that the transaction created, and Removed are files of its base snapshot.
	Added, Removed []DataFile
	// Clears, unless nil, picks partitions that lose all their files, including those that came after the base
	// snapshot. A table without partition columns has one partition, the zero value.
	Clears func(Partition) bool
	// DependsOn, unless nil, reports whether the change was computed from rows such as a file has.
	DependsOn func(DataFile) bool
}

// CheckAgainst returns an error of the condition sqlerr.ConcurrentWrite unless the change is still right after
// other commits have added and removed files. Then the table is as if the statements had run one after another.
func (c *Change) CheckAgainst(added, removed []DataFile) error {
	gone := make(map[string]bool, len(removed))
	for _, file := range removed {
		gone[file.Path] = true
	}
	switch {
	case slices.ContainsFunc(c.Removed, func(file DataFile) bool { return gone[file.Path] }):
		return Conflict("rewrote a file that this statement rewrites too")
	case c.DependsOn == nil:
		return nil
	case slices.ContainsFunc(removed, c.DependsOn):
		return Conflict("removed rows that this statement read")
	case slices.ContainsFunc(added, c.DependsOn):
		return Conflict("added rows that this statement should have read")
	default:
		return nil
	}
}

// Conflict returns the error for a commit that cannot follow another, given what that one did.
func Conflict(what string) error {
	return sqlerr.New(sqlerr.ConcurrentWrite, "Another commit %s. Nothing was written; try again.", what)
}

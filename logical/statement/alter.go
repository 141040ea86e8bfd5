package statement

import (
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
)

// AlterTable is ALTER TABLE. Its alterations apply in order, in one commit.
type AlterTable struct {
	Table       *logical.Relation
	Alterations []Alteration
}

func (s *AlterTable) String() string { return "AlterTable " + s.Table.String() }

// An Alteration is one of the types below. A Path names a column, and then perhaps fields inside it, where
// "element", "key" and "value" stand for the parts of an array or a map.
type Alteration interface{ alteration() }

// A Position is where a column or a field goes among the others. The zero value is the end, or where it is.
type Position struct {
	First bool
	After string
}

// AddColumn adds a column, or a field to the struct at Parent.
type AddColumn struct {
	Parent   []string
	Column   catalog.Column
	Position Position
}

// DropColumn removes a column or a field.
type DropColumn struct {
	Path     []string
	IfExists bool
}

// RenameColumn renames a column or a field.
type RenameColumn struct {
	Path []string
	To   string
}

// AlterColumn changes whatever of a column or a field is not nil.
type AlterColumn struct {
	Path []string
	// Type has only a type, with its length.
	Type             *catalog.Column
	Comment, Default *string
	NotNull          *bool
	Position         Position
}

// SetProperties sets the table's properties. As in Spark, "comment" stands for its comment.
type SetProperties struct{ Properties map[string]string }

// UnsetProperties removes properties, if the table has them.
type UnsetProperties struct{ Keys []string }

// DropPartition deletes the partitions that a PARTITION clause picks.
type DropPartition struct {
	Partition []PartitionValue
	IfExists  bool
}

func (*AddColumn) alteration()       {}
func (*DropColumn) alteration()      {}
func (*RenameColumn) alteration()    {}
func (*AlterColumn) alteration()     {}
func (*SetProperties) alteration()   {}
func (*UnsetProperties) alteration() {}
func (*DropPartition) alteration()   {}

// RenameTable is ALTER TABLE ... RENAME TO.
type RenameTable struct{ Table, To *logical.Relation }

func (s *RenameTable) String() string { return "RenameTable " + s.Table.String() }

package statement

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
)

// CreateDatabase is CREATE DATABASE.
type CreateDatabase struct {
	Name, Comment string
	IfNotExists   bool
}

func (s *CreateDatabase) String() string { return "CreateDatabase " + s.Name }

// DropDatabase is DROP DATABASE.
type DropDatabase struct {
	Name              string
	IfExists, Cascade bool
}

func (s *DropDatabase) String() string { return "DropDatabase " + s.Name }

// DescribeDatabase is DESCRIBE DATABASE.
type DescribeDatabase struct{ Name string }

func (s *DescribeDatabase) String() string { return "DescribeDatabase " + s.Name }

// CreateTable is CREATE TABLE, or a data frame's SaveAsTable.
type CreateTable struct {
	Table *logical.Relation
	// Mode says what to do if the table exists, and MustExist makes it an error if it does not.
	Mode      io.Mode
	MustExist bool
	// Columns are nil to take them from Query or from the files in Location.
	Columns []catalog.Column
	// PartitionBy has a nil type where it names one of the other columns.
	PartitionBy               []catalog.Column
	Format, Location, Comment string
	Options, Properties       map[string]string
	// Like, unless nil, gives the columns, the partitioning and the format, unless that is stated.
	Like *logical.Relation
	// Query, unless nil, gives the first rows.
	Query logical.Plan
}

func (s *CreateTable) String() string { return "CreateTable " + s.Table.String() }

// CreateStoredView is CREATE VIEW without TEMP.
type CreateStoredView struct {
	View *logical.Relation
	// Mode says what to do if the view exists.
	Mode io.Mode
	// Columns, unless nil, name the query's columns. They have no types.
	Columns    []catalog.Column
	Comment    string
	Properties map[string]string
	// Collation is the default one, which Query was read with.
	Collation string
	// Text is the query as it was written.
	Text  string
	Query logical.Plan
}

func (s *CreateStoredView) String() string { return "CreateStoredView " + s.View.String() }

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Table          *logical.Relation
	View, IfExists bool
}

func (s *Drop) String() string { return "Drop " + s.Table.String() }

// A PartitionValue is one item of PARTITION (year = 2024, country).
type PartitionValue struct {
	Column string
	// Value is nil if the rows supply it.
	Value expr.Expr
}

// Insert is INSERT INTO or INSERT OVERWRITE.
type Insert struct {
	Table     *logical.Relation
	Overwrite bool
	Partition []PartitionValue
	// Columns, unless nil, are those that the query fills. ByName takes them from the query.
	Columns []string
	ByName  bool
	// Exact refuses a value that would lose digits. A data frame's write sets it, since its types were seldom chosen.
	Exact bool
	// Replaces, unless nil, picks old rows to delete. The new ones must meet it too.
	Replaces expr.Expr
	// Options are a data frame's: mergeSchema, partitionOverwriteMode and replaceWhere.
	Options map[string]string
	Query   logical.Plan
}

func (s *Insert) String() string { return "Insert " + s.Table.String() }

// MultiInsert is FROM with INSERTs after it. They run in order, and each commits by itself.
type MultiInsert struct{ Inserts []*Insert }

func (s *MultiInsert) String() string { return "MultiInsert" }

// Load is LOAD DATA.
type Load struct {
	Table     *logical.Relation
	Overwrite bool
	Partition []PartitionValue
	Path      string
}

func (s *Load) String() string { return "Load " + s.Table.String() }

// Truncate is TRUNCATE TABLE.
type Truncate struct {
	Table     *logical.Relation
	Partition []PartitionValue
}

func (s *Truncate) String() string { return "Truncate " + s.Table.String() }

// ShowPartitions is SHOW PARTITIONS.
type ShowPartitions struct {
	Table     *logical.Relation
	Partition []PartitionValue
}

func (s *ShowPartitions) String() string { return "ShowPartitions " + s.Table.String() }

// DescribeColumn is DESCRIBE of one column of a table.
type DescribeColumn struct {
	Table  *logical.Relation
	Column string
}

func (s *DescribeColumn) String() string { return "DescribeColumn " + s.Column }

// Refresh is REFRESH TABLE or REPAIR TABLE.
type Refresh struct{ Table *logical.Relation }

func (s *Refresh) String() string { return "Refresh " + s.Table.String() }

// DescribeHistory is DESCRIBE HISTORY.
type DescribeHistory struct {
	Table *logical.Relation
	// Limit is how many of the newest commits are wanted.
	Limit int64
}

func (s *DescribeHistory) String() string { return "DescribeHistory " + s.Table.String() }

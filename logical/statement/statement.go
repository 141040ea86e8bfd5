// Package statement defines what SQL can ask for besides a query. A
// [logical.Command] carries one of these as the root of a plan.
package statement

import (
	"fmt"
	"strings"

	"github.com/glintdf/glint/logical"
)

// CreateView is CREATE TEMP VIEW. The form with USING has a logical.Read as its query.
type CreateView struct {
	Name string
	// Columns, unless nil, rename the query's columns, and Comments has one for each.
	Columns, Comments []string
	Replace           bool
	// Collation is the default one, which Query was read with.
	Collation string
	Query     logical.Plan
}

func (s *CreateView) String() string { return "CreateView " + s.Name }

// Cache is CACHE TABLE. With a query, it also defines the view.
type Cache struct {
	Table *logical.Relation
	Query logical.Plan
	Lazy  bool
}

func (s *Cache) String() string { return "Cache " + s.Table.String() }

// Uncache is UNCACHE TABLE or, without a table, CLEAR CACHE.
type Uncache struct {
	Table    *logical.Relation
	IfExists bool
}

func (s *Uncache) String() string { return "Uncache" }

// Set is SET key = value.
type Set struct{ Key, Value string }

func (s *Set) String() string { return "Set " + s.Key }

// ShowSettings is SET without a value: it shows one setting, those that were
// changed, or with Verbose all of them.
type ShowSettings struct {
	Key     string
	Verbose bool
}

func (s *ShowSettings) String() string { return "ShowSettings " + s.Key }

// Reset is RESET, of one setting or, without a key, of all.
type Reset struct{ Key string }

func (s *Reset) String() string { return "Reset " + s.Key }

// Use is USE database.
type Use struct{ Database string }

func (s *Use) String() string { return "Use " + s.Database }

// A Listing is what SHOW can list.
type Listing string

// The listings.
const (
	Catalogs        Listing = "catalogs"
	CurrentDatabase Listing = "current database"
	Databases       Listing = "databases"
	Tables          Listing = "tables"
	TableDetails    Listing = "table extended"
	Views           Listing = "views"
	Functions       Listing = "functions"
	SystemFunctions Listing = "system functions"
	UserFunctions   Listing = "user functions"
)

// Show is SHOW TABLES and its kin.
type Show struct {
	Listing Listing
	// Database is empty for the current one.
	Database string
	// Pattern picks names: * is any text, and | separates alternatives.
	Pattern string
}

func (s *Show) String() string { return "Show " + string(s.Listing) }

// Describe is DESCRIBE of a table or a query, or with NamesOnly, SHOW COLUMNS.
type Describe struct {
	Query     logical.Plan
	NamesOnly bool
	// Extended adds what the catalog knows about a table.
	Extended bool
}

func (s *Describe) String() string { return "Describe" }

// DescribeDetection is DESCRIBE DETECTION of a table or a query.
type DescribeDetection struct{ Query logical.Plan }

func (s *DescribeDetection) String() string { return "DescribeDetection" }

// DescribeFunction is DESCRIBE FUNCTION.
type DescribeFunction struct {
	Name     string
	Extended bool
}

func (s *DescribeFunction) String() string { return "DescribeFunction " + s.Name }

// An ExplainMode is the word after EXPLAIN.
type ExplainMode uint8

// The modes.
const (
	Physical ExplainMode = iota // the physical plan
	Extended                    // the plan at every stage
	Analyze                     // the physical plan, run and measured
)

// Explain is EXPLAIN.
type Explain struct {
	Mode  ExplainMode
	Query logical.Plan
}

func (s *Explain) String() string { return "Explain" }

// WriteDirectory is INSERT OVERWRITE DIRECTORY.
type WriteDirectory struct {
	Path, Format string
	Options      map[string]string
	Query        logical.Plan
}

func (s *WriteDirectory) String() string {
	return fmt.Sprintf("WriteDirectory %s %s", strings.ToLower(s.Format), s.Path)
}

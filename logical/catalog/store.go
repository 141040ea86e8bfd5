package catalog

import (
	"context"
	"strings"

	"github.com/glintdf/glint/internal/registry"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A Store has the databases and tables that outlast a session: the warehouse, or a
// Hive metastore. It is asked only about names that are valid and in lower case, and
// is safe for concurrent use.
type Store interface {
	// Databases returns the names of the databases.
	Databases(ctx context.Context) ([]string, error)
	// Database returns nil if there is none of that name.
	Database(ctx context.Context, name string) (*Database, error)
	// Tables returns the tables and views of a database, which must exist.
	Tables(ctx context.Context, database string) ([]*Table, error)
	// Table returns nil if there is no table or view of that name.
	Table(ctx context.Context, database, name string) (*Table, error)
	// Open returns the files of one of its tables, for a query that has an access. It does no I/O. For a table
	// that is whatever files are in its location, access.Folder gives them.
	Open(t *Table, access *formats.Access) table.Table
}

// Writable is a Store in which statements can create and drop things.
type Writable interface {
	Store
	CreateDatabase(ctx context.Context, name, comment string) error
	// DropDatabase fails if the database has tables, unless cascade is set.
	DropDatabase(ctx context.Context, name string, cascade bool) error
	// Create starts the transaction whose commit adds a table or a view.
	Create(ctx context.Context, creation Creation, access *formats.Access) (table.Transaction, error)
	// Rename gives a table or a view a name that is free.
	Rename(ctx context.Context, t *Table, database, name string) error
	// Drop removes a table or a view, and the files that the store owns.
	Drop(ctx context.Context, t *Table) error
}

// A Creation is a table or a view that a Store is to have.
type Creation struct {
	// Table has a Location only if it is External.
	Table *Table
	// Replace lets it take the place of one that has its name.
	Replace bool
	// Old had the name before the statement began to read, unless it is nil.
	Old *Table
	// WithRows means that the commit gives the table all its rows. Otherwise an external table keeps those that it finds.
	WithRows bool
}

// A Database is a namespace of tables.
type Database struct{ Name, Comment, Location string }

// An Opener returns the store at a URI. It is called for each statement, and does no I/O.
// Setting looks up the session's settings.
type Opener func(uri string, setting func(key string) (value string, ok bool)) (Store, error)

var defaults registry.Registry[Opener]

// Register lets the setting glint.catalog.uri start with scheme://, in every session that starts
// afterwards. It is for a package's init function; frame.Catalog does it for one session.
func Register(scheme string, open Opener) { defaults.Add(scheme, open) }

// Defaults returns a copy of what Register has been given.
func Defaults() *registry.Registry[Opener] { return defaults.Copy() }

// IsValidName reports whether a database or a table may have the name. Such a name
// is also safe as that of a file.
func IsValidName(name string) bool {
	const longest = 128
	return name != "" && len(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// CheckName refuses a name that is not valid.
func CheckName(name string) error {
	if IsValidName(name) {
		return nil
	}
	return sqlerr.New("INVALID_SCHEMA_OR_RELATION_NAME", "`%s` cannot name a database or a table. Use up to 128 ASCII letters, digits and underscores.", name)
}

// Qualify returns the database and the table, in lower case, that a name of up to
// three parts means while a database is current. It is false for any other name.
func Qualify(parts []string, current string) (database, table string, ok bool) {
	if len(parts) == 3 && strings.EqualFold(parts[0], Name) {
		parts = parts[1:]
	}
	if len(parts) == 2 {
		current, parts = parts[0], parts[1:]
	}
	return strings.ToLower(current), strings.ToLower(parts[0]), len(parts) == 1
}

// NoDatabase returns the error for a database that does not exist.
func NoDatabase(name string, others ...string) error {
	return sqlerr.New(sqlerr.DatabaseNotFound, "There is no database named `%s`.%s", name, sqlerr.Suggest(name, others))
}

// Exists returns the error for a table's name that is taken.
func Exists(t *Table) error {
	return sqlerr.New(sqlerr.TableAlreadyExists, "There is already a table or view named `%v`.", t)
}

// ReadOnly returns the error for a statement that would change a Store which cannot be.
func ReadOnly() error {
	return sqlerr.New(sqlerr.Unsupported+".CATALOG_OPERATION", "The catalog is read-only.")
}

package catalog

import (
	"context"
	"io/fs"
	"strings"

	"github.com/glintdf/glint/internal/registry"
	"github.com/glintdf/glint/io"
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
	// Snapshot returns the files that a table has now. It is not asked about a table
	// that is Discovered.
	Snapshot(ctx context.Context, table *Table) (Snapshot, error)
}

// A Snapshot is the files of a table at one moment.
type Snapshot interface {
	// Partitions returns names such as "year=2024/country=FR". A table without
	// partition columns has at most one, which is empty.
	Partitions() []string
	// Locate returns where the rows of some of the partitions are.
	Locate(ctx context.Context, partitions []string) ([]io.Location, error)
	// FS returns the file system of the locations, or nil if they are ordinary paths.
	FS() fs.FS
	// Close lets the store delete files that later commits have replaced.
	Close() error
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

package drivertest

import (
	"crypto/rand"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/mattn/go-sqlite3"
	_ "modernc.org/sqlite"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/io/sqldb"
)

// A database is one test's own, and starts empty.
type database struct {
	sqldb.Database
	*testing.T
	session     *frame.Session
	countTables string
}

// databases has each driver, some with a zone of their own, which must change nothing.
var databases = map[string]func(*testing.T) *database{
	"pgx":            postgres,
	"mysql":          func(t *testing.T) *database { return mysql(t, "") },
	"mysql in Tokyo": func(t *testing.T) *database { return mysql(t, "parseTime=true&loc=Asia%2FTokyo") },
	"modernc":        func(t *testing.T) *database { return sqlite(t, "sqlite", "_pragma=busy_timeout(5000)") },
	"mattn":          func(t *testing.T) *database { return sqlite(t, "sqlite3", "_loc=Asia%2FTokyo") },
}

func onEach(t *testing.T, test func(db *database)) {
	for name, connect := range databases {
		t.Run(name, func(t *testing.T) { test(connect(t)) })
	}
}

func open(t *testing.T, driver, source string, dialect *sqldb.Dialect, countTables string) *database {
	db := &database{T: t, countTables: countTables}
	pool, err := sql.Open(driver, source)
	db.check(err)
	db.Database = sqldb.Database{DB: pool, Dialect: dialect}
	db.session, err = frame.NewSession(frame.Threads(4), frame.Config("spark.sql.session.timeZone", "UTC"))
	db.check(err)
	t.Cleanup(func() {
		if busy := pool.Stats().InUse; busy > 0 {
			t.Errorf("%d connections were left in use", busy)
		}
		db.check(pool.Close())
		db.check(db.session.Close())
	})
	return db
}

func server(t *testing.T, variable, script string) string {
	source := os.Getenv(variable)
	if source == "" {
		t.Skipf("%s does not name a server; %s starts one", variable, script)
	}
	return source
}

func newSchema(admin *database, dropOption string) string {
	name := "test_" + strings.ToLower(rand.Text())
	admin.exec("CREATE SCHEMA " + name)
	admin.Cleanup(func() { admin.exec("DROP SCHEMA " + name + dropOption) })
	return name
}

const countTablesOf = "SELECT count(*) FROM information_schema.tables WHERE table_schema = "

func postgres(t *testing.T) *database {
	url := server(t, "GLINT_TEST_POSTGRES", ".ci/with-postgres")
	schema := newSchema(open(t, "pgx", url, nil, ""), " CASCADE")
	return open(t, "pgx", url+"&search_path="+schema, sqldb.PostgreSQL, countTablesOf+"current_schema")
}

func mysql(t *testing.T, parameters string) *database {
	source := server(t, "GLINT_TEST_MYSQL", ".ci/with-mariadb")
	schema := newSchema(open(t, "mysql", source, nil, ""), "")
	return open(t, "mysql", source+schema+"?"+parameters, sqldb.MySQL, countTablesOf+"DATABASE()")
}

func sqlite(t *testing.T, driver, parameters string) *database {
	return open(t, driver, filepath.Join(t.TempDir(), "db")+"?"+parameters, sqldb.SQLite, "SELECT count(*) FROM sqlite_master")
}

func (db *database) check(err error) {
	db.Helper()
	if err != nil {
		db.Fatal(err)
	}
}

func (db *database) wantError(err error, text string) {
	db.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		db.Errorf("got the error %v, want one with %q", err, text)
	}
}

func (db *database) exec(statements ...string) {
	db.Helper()
	for _, statement := range statements {
		_, err := db.DB.Exec(statement)
		db.check(err)
	}
}

func (db *database) table(name string) io.Table {
	db.Helper()
	table, err := db.Table(db.Context(), name)
	db.check(err)
	return table
}

func (db *database) read(name string) *frame.DataFrame {
	db.Helper()
	return db.session.FromTable(name, db.table(name))
}

// write sends the rows of one of Glint's queries to the table t.
func (db *database) write(query string, mode io.Mode) error {
	return db.session.SQL(query).WriteSink(db.Context(), db.Sink(mode, "t"))
}

// rows returns each row as its values' texts, between bars.
func (db *database) rows(df *frame.DataFrame) (rows []string) {
	db.Helper()
	schema, err := df.Schema(db.Context())
	db.check(err)
	var texts []string
	for _, field := range schema {
		texts = append(texts, "nvl(string(`"+field.Name+"`), 'NULL')")
	}
	db.check(df.Select("concat_ws('|', "+strings.Join(texts, ", ")+")").Collect(db.Context(), &rows))
	return rows
}

func (db *database) wantRows(got, want []string) {
	db.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		db.Errorf("got %.999q, want %.999q", got, want)
	}
}

func (db *database) want(df *frame.DataFrame, want ...string) {
	db.Helper()
	db.wantRows(db.rows(df), want)
}

// expect is want for exactly the rows that the database sends.
func (db *database) expect(table io.Table, request io.Request, want ...string) {
	db.Helper()
	got, err := tabletest.Read(table, request)
	db.check(err)
	db.wantRows(got, want)
}

func numbers(values ...int64) *columnar.Batch {
	return &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, values)}, Len: len(values)}
}

var oneNumber = columnar.Schema{{Name: "n", Type: columnar.BigInt}}

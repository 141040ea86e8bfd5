// Package sqldriver lets package database/sql run Spark SQL in Glint. Importing it registers the driver "glint":
//
//	db, err := sql.Open("glint", "glint.memory.limit=512m&spark.sql.session.timeZone=Asia/Tokyo")
//
// The data source name, which may be empty, lists settings as a URL's query does. All the connections of a sql.DB
// share one session, and so its views and settings. There are no transactions.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

func init() { sql.Register("glint", glintDriver{}) }

// OpenDB returns a database over an existing session, with its views and functions. Closing it leaves the session open.
func OpenDB(session *frame.Session) *sql.DB { return sql.OpenDB(conn{session}) }

type glintDriver struct{}

func (d glintDriver) Open(name string) (driver.Conn, error) {
	connector, err := d.OpenConnector(name)
	if err != nil {
		return nil, err
	}
	return connector.Connect(context.Background())
}

func (glintDriver) OpenConnector(name string) (driver.Connector, error) {
	settings, err := url.ParseQuery(name)
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidSetting, "The data source name is not key=value pairs joined by &: %w.", err)
	}
	var options []frame.Option
	for key, values := range settings {
		if values[len(values)-1] == "" {
			return nil, sqlerr.New(sqlerr.InvalidSetting, "The data source name lists settings as key=value, but %q has no value.", key)
		}
		options = append(options, frame.Config(key, values[len(values)-1]))
	}
	session, err := frame.NewSession(options...)
	return owner{conn{session}}, err
}

// An owner is a connector that closes its session when the sql.DB is closed.
type owner struct{ conn }

func (o owner) Close() error { return o.session.Close() }

// A conn holds no state of its own, so it is also the connector that makes it.
type conn struct{ session *frame.Session }

func (c conn) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (conn) Driver() driver.Driver                          { return glintDriver{} }
func (conn) Close() error                                   { return nil }

func (conn) Begin() (driver.Tx, error) {
	return nil, sqlerr.New(sqlerr.Unsupported, "Glint has no transactions.")
}

// CheckNamedValue lets through what expr.Lit takes, such as slices and exact decimals.
func (conn) CheckNamedValue(arg *driver.NamedValue) error {
	if _, ok := arg.Value.(driver.Valuer); ok {
		return driver.ErrSkip
	}
	return nil
}

func (c conn) Prepare(text string) (driver.Stmt, error) { return statement{c.session, text}, nil }

// A statement is parsed at each run, since its arguments become constants of the plan.
type statement struct {
	session *frame.Session
	text    string
}

func (statement) Close() error  { return nil }
func (statement) NumInput() int { return -1 }

func (s statement) frame(args []driver.NamedValue) *frame.DataFrame {
	values := make([]any, len(args))
	for i, arg := range args {
		if values[i] = arg.Value; arg.Name != "" {
			values[i] = sql.Named(arg.Name, arg.Value)
		}
	}
	return s.session.SQL(s.text, values...)
}

func (s statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return driver.ResultNoRows, s.frame(args).Run(ctx)
}

func (s statement) QueryContext(ctx context.Context, args []driver.NamedValue) (_ driver.Rows, err error) {
	r := &rows{}
	if r.cursor, err = s.frame(args).Cursor(ctx, &r.current); err != nil {
		return nil, err
	}
	return r, nil
}

func (s statement) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), positional(args))
}

func (s statement) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), positional(args))
}

func positional(args []driver.Value) []driver.NamedValue {
	named := make([]driver.NamedValue, len(args))
	for i, value := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return named
}

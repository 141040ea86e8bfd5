package sqldriver_test

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"reflect"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/sqldriver"
	"github.com/glintdf/glint/sqlerr"
)

func Example() {
	db, err := sql.Open("glint", "glint.memory.limit=256m")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	var total int
	err = db.QueryRow("SELECT sum(id) FROM range(100) WHERE id < ?", 5).Scan(&total)
	fmt.Println(total, err)
	// Output: 10 <nil>
}

func open(t *testing.T) *sql.DB {
	session, err := frame.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	db := sqldriver.OpenDB(session)
	t.Cleanup(func() {
		if err := errors.Join(db.Close(), session.Close()); err != nil {
			t.Error(err)
		}
	})
	return db
}

func TestValuesAndColumnTypes(t *testing.T) {
	when := time.Date(2026, 3, 1, 12, 0, 0, 5000, time.UTC)
	rows, err := open(t).Query("SELECT 1Y, 1.50, :text, :when, :list, :none, X'00', 0.5F",
		sql.Named("text", "'; --"), sql.Named("when", when), sql.Named("list", []int{7}), sql.Named("none", sql.NullInt64{}))
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	got, places := make([]any, len(types)), make([]any, len(types))
	for i, column := range types {
		names, places[i] = append(names, column.DatabaseTypeName()), &got[i]
	}
	if fmt.Sprint(names) != "[TINYINT DECIMAL STRING TIMESTAMP ARRAY VOID BINARY FLOAT]" {
		t.Errorf("types %v", names)
	}
	if precision, scale, ok := types[1].DecimalSize(); precision != 3 || scale != 2 || !ok {
		t.Errorf("decimal(%d,%d), %t", precision, scale, ok)
	}
	rows.Next()
	want := []any{int64(1), "1.50", "'; --", when, []any{int64(7)}, nil, []byte{0}, 0.5}
	if err := errors.Join(rows.Scan(places...), rows.Err()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestConnectionsShareViews(t *testing.T) {
	db := open(t)
	db.SetMaxIdleConns(0)
	if _, err := db.Exec("CREATE TEMP VIEW v AS SELECT 42"); err != nil {
		t.Fatal(err)
	}
	var n int
	if err := db.QueryRow("SELECT * FROM v").Scan(&n); err != nil || n != 42 {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestErrorsKeepTheirConditions(t *testing.T) {
	db := open(t)
	if err := db.QueryRow("SELECT 1 / id FROM range(3)").Scan(new(any)); !errors.Is(err, sqlerr.DivideByZero) {
		t.Errorf("got %v", err)
	}
	if _, err := db.Begin(); !errors.Is(err, sqlerr.Unsupported) {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"glint.thread=2", "data.db"} {
		if _, err := sql.Open("glint", name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

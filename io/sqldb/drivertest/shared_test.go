package drivertest

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/io/sqldb"
	"github.com/glintdf/glint/sqlerr"
)

func TestValuesReadBack(t *testing.T) {
	onEach(t, func(db *database) {
		db.check(db.write(`SELECT 9007199254740993 AS n, 12345678901234567890.12 AS price, 0.1D AS x, 'é"''😀' AS text, X'4142' AS raw, DATE'2024-02-29' AS day,
			TIMESTAMP_NTZ'2024-03-01 23:30:00.000001' AS wall, TIMESTAMP'2024-03-01 09:00:00+09:00' AS instant, TIMESTAMP_NTZ'0001-01-01 00:00:00' AS first
			UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL`, io.ErrorIfExists))
		db.want(db.read("t"), strings.Repeat("NULL|", 8)+"NULL",
			`9007199254740993|12345678901234567890.12|0.1|é"'😀|AB|2024-02-29|2024-03-01 23:30:00.000001|2024-03-01 00:00:00|0001-01-01 00:00:00`)
	})
}

func TestTimesKeepTheirDigitsOrAreRefused(t *testing.T) {
	onEach(t, func(db *database) {
		db.check(db.write("SELECT TIME'23:59:59.000001' AS clock, '2024-03-01 23:30:00.000001'::timestamp_ntz(9) AS wall", io.Append))
		db.wantError(db.write("SELECT TIME'00:00' AS clock, '2024-03-01 23:30:00.0000001'::timestamp_ntz(9) AS wall", io.Append), "only the microseconds")
		db.want(db.read("t"), "23:59:59.000001|2024-03-01 23:30:00.000001")
	})
}

func TestNaNIsKeptOrRefused(t *testing.T) {
	onEach(t, func(db *database) {
		err := db.write("SELECT double('NaN') AS x", io.Append)
		if db.Dialect != sqldb.PostgreSQL {
			db.wantError(err, "no NaN")
			return
		}
		db.check(err)
		db.want(db.read("t"), "NaN")
	})
}

func TestAWriteCutsNoDigits(t *testing.T) {
	onEach(t, func(db *database) {
		db.exec("CREATE TABLE t (n BIGINT, price DECIMAL(10, 2))")
		for _, values := range []string{"2.75D, 1", "2.75, 1", "1, 2.755", "1, 2.755D", "1, 1e-9"} {
			db.wantError(db.write("SELECT * FROM VALUES ("+values+") t(n, price)", io.Append), "would round")
		}
		for _, values := range []string{"2D, 2.7500", "3, 0.1D + 0.2D", "4, 0.25F"} {
			db.check(db.write("SELECT * FROM VALUES ("+values+") t(n, price)", io.Append))
		}
		db.want(db.read("t"), "2|2.75", "3|0.30", "4|0.25")
	})
}

func TestModes(t *testing.T) {
	onEach(t, func(db *database) {
		db.check(db.write("SELECT 1 AS n", io.ErrorIfExists))
		if err := db.write("SELECT 2 AS n", io.ErrorIfExists); !errors.Is(err, sqlerr.TableAlreadyExists) {
			db.Errorf("got %v", err)
		}
		db.check(db.write("SELECT 3 AS n", io.Ignore))
		db.check(db.write("SELECT 4 AS n", io.Append))
		db.want(db.read("t"), "1", "4")
		db.want(db.read("t").Limit(1).Select(expr.Lit(7)), "7")
		db.check(db.write("SELECT 5 AS n", io.Overwrite))
		db.want(db.read("t"), "5")
	})
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	onEach(t, func(db *database) {
		abandon := func(mode io.Mode, cancelled bool) {
			ctx, cancel := context.WithCancel(db.Context())
			defer cancel()
			transaction, err := db.Sink(mode, "t").Begin(ctx, oneNumber)
			db.check(err)
			a, encoder := columnar.BorrowArena(), transaction.NewEncoder()
			defer a.Return()
			db.check(errors.Join(encoder.Append(a, numbers(7, 8)), encoder.Flush()))
			if cancelled {
				cancel()
			}
			db.check(transaction.Abort())
		}
		abandon(io.Append, false)
		abandon(io.Append, true)
		var tables int
		db.check(db.DB.QueryRow(db.countTables).Scan(&tables))
		if tables != 0 {
			db.Fatalf("%d tables were left", tables)
		}
		db.exec("CREATE TABLE t (n BIGINT CHECK (n > 0))", "INSERT INTO t VALUES (1)")
		abandon(io.Append, false)
		abandon(io.Overwrite, true)
		db.wantError(tabletest.Write(db.Sink(io.Overwrite, "t"), oneNumber, numbers(5), numbers(-1)), "Cannot write")
		db.want(db.read("t"), "1")
	})
}

func TestRangesGiveEachRowOnce(t *testing.T) {
	const rows = `SELECT id, nullif(id * id - 500, 400) AS n, cast(id / 7 AS decimal(9, 2)) AS price, date_add(DATE'2024-01-01', int(nullif(id, 3))) AS day,
		timestamp_seconds(id * 1000) AS at, 1 AS same, cast(NULL AS int) AS none FROM range(300)`
	onEach(t, func(db *database) {
		db.check(db.write(rows, io.Append))
		for _, column := range []string{"id", "n", "price", "day", "at", "same", "none"} {
			for _, connections := range []int{1, 8} {
				db.DB.SetMaxOpenConns(connections)
				table, err := sqldb.InRanges(db.table("t"), column, 6)
				db.check(err)
				db.want(db.session.FromTable("t", table).Filter("id >= 2").Select("id", "at"), db.rows(db.session.SQL(rows).Filter("id >= 2").Select("id", "at"))...)
			}
		}
		table, err := sqldb.InRanges(db.table("t"), "day", 6)
		db.check(err)
		scan, err := table.Scan(db.Context(), io.RequestAll(nil))
		db.check(err)
		if scan.Morsels() != 6 {
			db.Errorf("there are %d ranges", scan.Morsels())
		}
		db.check(scan.Close())
		_, err = sqldb.InRanges(db.table("t"), "absent", 6)
		db.wantError(err, "no column")
	})
}

package drivertest

import (
	"testing"

	"github.com/glintdf/glint/io"
)

func onSQLite(t *testing.T, test func(db *database)) {
	for _, driver := range []string{"modernc", "mattn"} {
		t.Run(driver, func(t *testing.T) { test(databases[driver](t)) })
	}
}

func TestSQLiteDatesAreReadExactlyOrNotAtAll(t *testing.T) {
	onSQLite(t, func(db *database) {
		db.exec("CREATE TABLE t (d DATE, at TIMESTAMP)")
		for _, value := range []string{"'soon'", "''", "'2024-02-30'", "'03/02/2024'", "2024", "20240301", "2460000.5"} {
			db.exec("DELETE FROM t", "INSERT INTO t VALUES ("+value+", "+value+")")
			db.wantError(db.read("t").Select("d").Run(db.Context()), "not a valid date")
			db.wantError(db.read("t").Select("at").Run(db.Context()), "not a valid timestamp")
		}
		// The last three are how the two drivers store a time.Time.
		for _, value := range []string{
			"2024-03-01 10:00:00.5", "2024-03-01T10:00:00.500Z",
			"2024-03-01 19:00:00.5+09:00", "2024-03-01 10:00:00.5 +0000 UTC", "2024-03-01 19:00:00.5 +0900 JST m=+0.01",
		} {
			db.exec("DELETE FROM t", "INSERT INTO t VALUES ('"+value+"', '"+value+"')")
			db.want(db.read("t"), "2024-03-01|2024-03-01 10:00:00.5")
		}
	})
}

func TestSQLiteUnderstandsTheTimestampsThatAreWritten(t *testing.T) {
	onSQLite(t, func(db *database) {
		db.check(db.write("SELECT TIMESTAMP_NTZ'2024-03-01 23:30:00.25' AS at", io.Append))
		var got string
		db.check(db.DB.QueryRow("SELECT date(at) || '/' || time(at) FROM t").Scan(&got))
		if got != "2024-03-01/23:30:00" {
			db.Errorf("got %s", got)
		}
	})
}

func TestSQLiteNumericsLoseNoDigits(t *testing.T) {
	onSQLite(t, func(db *database) {
		db.exec("CREATE TABLE t (n NUMERIC, price DECIMAL(30, 2))", "INSERT INTO t VALUES (9007199254740993, 0.1 + 0.2)")
		db.check(db.write("SELECT 0.25 AS n, 9007199254740993.00 AS price", io.Append))
		db.wantError(db.write("SELECT 1.0 AS n, 9007199254740993.25 AS price", io.Append), "lose digits")
		db.want(db.read("t"), "9007199254740993.000000000000000000|0.30", "0.250000000000000000|9007199254740993.00")
		db.exec("UPDATE t SET price = 2.755")
		db.wantError(db.read("t").Run(db.Context()), "2.755")
	})
}

func TestSQLiteBooleansAreTrueUnlessZero(t *testing.T) {
	onSQLite(t, func(db *database) {
		db.exec("CREATE TABLE t (b BOOLEAN)", "INSERT INTO t VALUES (-1), (0), (1)")
		db.want(db.read("t"), "true", "false", "true")
	})
}

package drivertest

import (
	"testing"

	"github.com/glintdf/glint/io"
)

func TestMySQLDatesThatDoNotExistAreErrors(t *testing.T) {
	for _, parameters := range []string{"", "&parseTime=true"} {
		db := mysql(t, "sql_mode=%27%27"+parameters)
		for _, value := range []string{"0000-00-00", "2024-03-00"} {
			db.exec("DROP TABLE IF EXISTS t", "CREATE TABLE t (d DATE, at DATETIME, n INT)", "INSERT INTO t VALUES ('"+value+"', '"+value+"', 1)")
			db.wantError(db.read("t").Select("d").Run(t.Context()), value)
			db.wantError(db.read("t").Select("at").Run(t.Context()), value)
			db.want(db.read("t").Select("n"), "1")
		}
	}
}

func TestMySQLFloatsKeepEveryDigit(t *testing.T) {
	db := mysql(t, "")
	db.exec("CREATE TABLE t (n INT, x FLOAT)", "INSERT INTO t VALUES (1, 1234567), (2, 0.1)")
	db.want(db.read("t"), "1|1234567.0", "2|0.1")
	db.want(db.read("t").Filter("n = 1"), "1|1234567.0")
}

func TestMySQLTablesWithoutTransactionsAreNotWritten(t *testing.T) {
	db := mysql(t, "")
	db.exec("CREATE TABLE t (n BIGINT) ENGINE=MyISAM", "INSERT INTO t VALUES (1)")
	db.wantError(db.write("SELECT 2 AS n", io.Overwrite), "no transactions")
	db.want(db.read("t"), "1")
}

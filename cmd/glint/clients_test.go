package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/glintdf/glint/cmd/glint/internal/thriftserver/thrifttest"
	"github.com/glintdf/glint/internal/sparktest"
)

func TestSQLAlchemyReflectsATable(t *testing.T) {
	if err := exec.Command("python", "-c", "import pyhive, sqlalchemy, thrift_sasl").Run(); err != nil {
		t.Skip("python has no SQLAlchemy or PyHive; .ci/with-spark installs them")
	}
	file, _ := walkThrough(t)
	warehouse := t.TempDir()
	mustSQL(t, warehouse, "-f", file("tables.sql"))
	_, address := serve(t, warehouse)
	python := exec.Command("python", file("reflect.py"), strings.TrimPrefix(address, "127.0.0.1:"))
	python.Env = append(os.Environ(), "GLINT_PASSWORD="+password)
	const want = "ordernumber\tString\nrownum\tBigInteger\nitemid\tString\nqty\tInteger\nprice\tHiveDecimal\namount\tHiveDecimal\n200000\n"
	if got := sparktest.Output(t, python); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// dbtSteps have the shapes of what dbt-spark 1.11 sends, each with a pattern for what it then looks for in the rows or the error.
var dbtSteps = [][2]string{
	{"show databases", "^default$"},
	{"show table extended in shop like '*'", `\[SCHEMA_NOT_FOUND\]`},
	{"create schema if not exists shop", "^$"},
	{"describe extended shop.raw", `\[TABLE_OR_VIEW_NOT_FOUND\]`},

	// A seed
	{"create table shop.raw (`id` bigint, `name` string, `paid` double, `day` date)", "^$"},
	{`insert into shop.raw values (cast(1.0 as bigint), cast('Ada' as string), cast(2.5 as double), cast('2024-01-31' as date)),
		(cast(2.0 as bigint), cast('O\'Neil' as string), cast(NULL as double), cast('2024-02-01' as date))`, "^$"},

	// A view with its documentation, and a table
	{"select * from (select id, name from shop.raw) as __dbt_sbq where false limit 0", "^$"},
	{"create or replace view shop.names (`id` comment 'The key', `name`) comment 'It\\'s all' as select id, name from shop.raw", "^$"},
	{"drop table if exists shop.totals", "^$"},
	{"create table shop.totals using parquet tblproperties ('team' = 'a') partitioned by (day) as select sum(paid) paid, day from shop.raw group by day", "^$"},
	{"show table extended in shop like '*'", `(?s)^shop\|names\|false\|.*Type: VIEW.*\n \|-- id: long \(nullable = true\).*\nshop\|totals\|false\|.*Type: MANAGED\nProvider: parquet`},
	{"describe extended shop.names", `^id\|bigint\|The key\nname\|string\|NULL\n\|\|\n# Detailed`},
	{"SHOW TBLPROPERTIES shop.totals", `^team\|a$`},
	{"alter view shop.names rename to shop.names__dbt_backup", "^$"},
	{"drop view if exists shop.names__dbt_backup", "^$"},

	// An incremental model that overwrites partitions
	{"set spark.sql.sources.partitionOverwriteMode = DYNAMIC", "DYNAMIC"},
	{"create or replace temporary view totals__dbt_tmp as select 9.0 paid, date '2024-02-01' day", "^$"},
	{"insert overwrite table shop.totals partition (day) select `paid`, `day` from totals__dbt_tmp", "^$"},
	{"select paid from shop.totals order by day", "^2.5\n9$"},

	// One that merges, and gains a column
	{"create or replace table shop.people using delta as select id, name from shop.raw", "^$"},
	{"alter table shop.people change column name comment 'As signed'", "^$"},
	{"create or replace temporary view people__dbt_tmp as select * from values (2L, 'Bo', 7), (3L, 'Cy', 8) t(id, name, age)", "^$"},
	{"describe extended people__dbt_tmp", `^id\|bigint\|NULL\nname\|string\|NULL\nage\|int\|NULL`},
	{"alter table shop.people add columns `age` int", "^$"},
	{`merge into shop.people as DBT_INTERNAL_DEST using people__dbt_tmp as DBT_INTERNAL_SOURCE on DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id
		when matched then update set ` + "`name` = DBT_INTERNAL_SOURCE.`name`, `age` = DBT_INTERNAL_SOURCE.`age`" + ` when not matched then insert *`, ""},
	{"select * from shop.people order by id", `^1\|Ada\|NULL\n2\|Bo\|7\n3\|Cy\|8$`},

	// A test that passes, and one that finds a row
	{dbtTest("select id, count(*) from shop.people where id is not null group by id having count(*) > 1"), `^0\|false\|false$`},
	{dbtTest("select age from shop.people where age is null"), `^1\|true\|true$`},
	{"drop schema if exists shop cascade", "^$"},
}

func dbtTest(query string) string {
	return "select count(*) as failures, count(*) != 0 as should_warn, count(*) != 0 as should_error from (" + query + ") dbt_internal_test"
}

func TestStatementsOfDbt(t *testing.T) {
	connect := func(flags ...string) (*thrifttest.Client, error) {
		_, address := serve(t, t.TempDir(), flags...)
		socket, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		return thrifttest.Open(t.Context(), socket, password, map[string]string{"spark.sql.ansi.enabled": "false"})
	}
	if _, err := connect(); !strings.Contains(fmt.Sprint(err), "--ignore-conf spark.sql.ansi.enabled") {
		t.Errorf("without the flag, connecting gave %v", err)
	}
	c, err := connect("--ignore-conf", "spark.sql.ansi.enabled")
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range dbtSteps {
		got, err := c.Query(t.Context(), "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.m\"} */\n-- a comment\n"+step[0])
		if err != nil {
			got = err.Error()
		}
		if failureIsWanted := strings.HasPrefix(step[1], `\[`); (err != nil) != failureIsWanted || !regexp.MustCompile(step[1]).MatchString(got) {
			t.Errorf("%s\ngot %q\nwant %s", step[0], got, step[1])
		}
	}
}

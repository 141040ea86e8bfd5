package warehouse_test

import "testing"

func TestFunctionsOutlastTheirSession(t *testing.T) {
	dir := t.TempDir()
	s, other := open(t, dir), open(t, dir)
	s.gives(`CREATE DATABASE d; USE d; CREATE TABLE t AS SELECT 20 AS a;
		CREATE FUNCTION plus(n INT DEFAULT 1) RETURN (SELECT max(a) FROM IDENTIFIER('' || 't')) + n`, "")
	// The body means the tables of the database that it was made in, and nothing temporary.
	other.gives("CREATE TEMP VIEW t AS SELECT 0 a; SELECT d.plus(), d.plus(n => 2); SHOW TABLES IN d", "21 22|t|t")
	s.gives("CREATE OR REPLACE FUNCTION plus() RETURN 7; DESCRIBE FUNCTION d.plus", "Function: d.plus|Definition: plus() RETURN 7")
	other.gives("SELECT d.plus(); DROP FUNCTION d.plus", "7")
	s.fails("SELECT plus()", "UNRESOLVED_ROUTINE")
	s.fails("CREATE FUNCTION `../f`() RETURN 1", "INVALID_SCHEMA_OR_RELATION_NAME")
	s.fails("DECLARE name = 't'; CREATE FUNCTION f() RETURN SELECT a FROM IDENTIFIER(name)", "UNSUPPORTED_FEATURE")
}

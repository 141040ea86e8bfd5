package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/frame/internal/udf"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// newSession takes keys and values in turn.
func newSession(t *testing.T, settings ...string) *engine.Session {
	t.Helper()
	s := engine.New()
	must(t, s.Set("spark.sql.warehouse.dir", t.TempDir()))
	for i := 0; i < len(settings); i += 2 {
		must(t, s.Set(settings[i], settings[i+1]))
	}
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func fork(t *testing.T, server *engine.Session, user string) *engine.Session {
	s := server.Fork(user)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, s *engine.Session, text string) (string, error) {
	var out strings.Builder
	err := (&script.Runner{Session: s, Format: "hive", Out: &out}).Run(t.Context(), "", text)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func expect(t *testing.T, s *engine.Session, text, want string) {
	t.Helper()
	if got, err := run(t, s, text); err != nil || got != want {
		t.Errorf("%s\ngot %q and %v, want %q", text, got, err, want)
	}
}

func expectError(t *testing.T, s *engine.Session, text string, want sqlerr.Condition) {
	t.Helper()
	if got, err := run(t, s, text); !errors.Is(err, want) {
		t.Errorf("%s\ngot %q and %v, want %s", text, got, err, want)
	}
}

func TestAForkKeepsFunctionsRulesAndTheParser(t *testing.T) {
	server := newSession(t)
	twice, err := udf.Scalar("twice", func(n int64) int64 { return 2 * n })
	must(t, err)
	server.Catalog.AddFunctions(twice)
	server.Runtime.Parser = func(text string, options sql.Options) (logical.Plan, error) {
		return sql.Parse(strings.Replace(text, "GIVE", "SELECT", 1), options)
	}
	server.Runtime.ResolvedRules = []logical.Rule{logical.NewRule("two rows at most", func(p logical.Plan) logical.Plan {
		if _, isLimited := p.(*logical.Limit); isLimited {
			return p
		}
		return &logical.Limit{N: 2, Input: p}
	})}
	expect(t, fork(t, server, "ada"), "GIVE twice(id) FROM range(1, 9)", "2\n4")
}

func TestForksKeepTheirOwnViewsSettingsAndDatabase(t *testing.T) {
	server := newSession(t)
	ada, bob := fork(t, server, "ada"), fork(t, server, "bob")
	expect(t, ada, "CREATE DATABASE shop; USE shop; CREATE TEMP VIEW v AS SELECT 1; CREATE TABLE t AS SELECT 5 n; SET x=1", "x\t1")
	expect(t, bob, "SELECT current_database(), n FROM shop.t; SET x", "default\t5\nx\t<undefined>")
	expectError(t, bob, "TABLE v", sqlerr.TableNotFound)
}

func TestACachedViewGivesEachUserTheirOwnName(t *testing.T) {
	server := newSession(t)
	ada, bob := fork(t, server, "ada"), fork(t, server, "bob")
	expect(t, ada, "CREATE VIEW me AS SELECT current_user() u; CACHE TABLE me; TABLE me", "ada")
	expect(t, bob, "TABLE me", "bob")
	expect(t, bob, "CACHE TABLE mine AS SELECT upper(u) FROM me; TABLE mine", "BOB")
	expect(t, ada, "TABLE me", "ada")
}

func TestSessionsWithoutALimitShareMemoryAndNothingElse(t *testing.T) {
	first, second, limited := newSession(t), newSession(t), newSession(t, "glint.memory.limit", "64m")
	path := filepath.Join(t.TempDir(), "a.json")
	must(t, os.WriteFile(path, []byte(`{"n":1}`), 0o600))
	query := "SELECT n FROM json.`" + path + "`"
	expect(t, first, "CACHE TABLE v AS "+query, "")
	if second.Pool().Used() == 0 || limited.Pool().Used() != 0 {
		t.Errorf("the cache takes %d of the shared memory, and %d of another limit", second.Pool().Used(), limited.Pool().Used())
	}
	if plan, err := run(t, second, "EXPLAIN "+query); err != nil || strings.Contains(plan, "cached") {
		t.Errorf("got %s, %v", plan, err)
	}
	// A limit that is set later must not become everyone's.
	must(t, second.Set("glint.memory.limit", "1m"))
	if second.Pool() == first.Pool() {
		t.Error("a session with its own limit still shares")
	}
}

func TestSettingsThatChangeSparksAnswersAreRefused(t *testing.T) {
	s := newSession(t)
	for _, setting := range []string{
		"mapKeyDedupPolicy=LAST_WIN", "decimalOperations.allowPrecisionLoss=false", "legacy.timeParserPolicy=LEGACY", "storeAssignmentPolicy=LEGACY",
		"legacy.parquet.datetimeRebaseModeInRead=LEGACY", "files.ignoreCorruptFiles=true", "timestampType=TIMESTAMP_NTZ",
	} {
		expectError(t, s, "SET spark.sql."+setting, sqlerr.InvalidSetting)
	}
	expect(t, s, "SET spark.sql.mapKeyDedupPolicy", "spark.sql.mapKeyDedupPolicy\t<undefined>")
	for _, setting := range []string{"mapKeyDedupPolicy=exception", "legacy.timeParserPolicy=CORRECTED", "adaptive.enabled=false"} {
		expect(t, s, "SET spark.sql."+setting, "spark.sql."+strings.Replace(setting, "=", "\t", 1))
	}
	expect(t, s, "SET x=1; SET spark.sql.variable.substitute=false; SELECT '${x}'", "x\t1\nspark.sql.variable.substitute\tfalse\n${x}")
}

func TestSecretsCannotBeRead(t *testing.T) {
	keys := []string{"fs.s3a.secret.key", "spark.hadoop.fs.s3a.bucket.shop.access.key", "fs.azure.account.key.shop", "password", "hivevar:token"}
	server := newSession(t, "report.url", "https://ada:hunter2@example.com/")
	for _, key := range keys {
		must(t, server.Set(key, "hunter2"))
	}
	client := fork(t, server, "ada")
	for _, key := range append(keys, "report.url", "hiveconf:"+keys[0]) {
		expectError(t, client, "SELECT '${"+key+"}'", "SECRET_SETTING")
		expectError(t, client, "SET x=${"+key+"}", "SECRET_SETTING")
	}
	expectError(t, server, "SELECT '${fs.s3a.secret.key}'", "SECRET_SETTING")
	for _, text := range []string{"SET", "SET -v", "SET fs.s3a.secret.key", "SET fs.s3a.secret.key=hunter2", "SET fs.gs.endpoint=x"} {
		for _, s := range []*engine.Session{server, client} {
			if got, err := run(t, s, text); strings.Contains(fmt.Sprint(got, err), "hunter2") {
				t.Errorf("%s gave %s, %v", text, got, err)
			}
		}
	}
	expectError(t, client, "SET fs.gs.endpoint=elsewhere", "CANNOT_MODIFY_CONFIG")
	must(t, client.Set("max_tokens", "5"))
	expect(t, client, "SELECT ${max_tokens}", "5")
}

func TestAGlobalViewIsEveryForksAndNoOtherRuntimes(t *testing.T) {
	server := newSession(t)
	ada := server.Fork("ada")
	expect(t, ada, "CREATE GLOBAL TEMP VIEW v AS SELECT current_user()", "")
	must(t, ada.Close())
	expect(t, fork(t, server, "bob"), "TABLE global_temp.v", "bob")
	expectError(t, newSession(t), "TABLE global_temp.v", sqlerr.TableNotFound)
}

func TestShowCreateTableMakesTheSameAgain(t *testing.T) {
	s := newSession(t)
	for _, c := range [][2]string{
		{"TABLE", "(`a b` DECIMAL(8,2) NOT NULL COMMENT 'it\\'s \\\\', s STRUCT<`x y`: ARRAY<DATE>>, c CHAR(2) DEFAULT 'x', p INT) USING parquet PARTITIONED BY (p) TBLPROPERTIES (k 'v')"},
		{"TABLE", "(a INT) USING csv OPTIONS (sep ';') LOCATION '" + filepath.ToSlash(t.TempDir()) + "'"},
		{"TABLE", "(a INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'"},
		{"VIEW", "(n COMMENT 'one') COMMENT 'all' AS SELECT 1"},
	} {
		const show = "; SHOW CREATE TABLE t"
		first, err := run(t, s, "CREATE "+c[0]+" t "+c[1]+show)
		must(t, err)
		described, err := run(t, s, "DESCRIBE t")
		must(t, err)
		expect(t, s, "DROP "+c[0]+" t; "+first+show, first)
		expect(t, s, "DESCRIBE t; DROP "+c[0]+" t", described)
	}
}

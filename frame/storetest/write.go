package storetest

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

func testEveryFormatReadsBack(t *testing.T, s *site) {
	rows := s.SQL("SELECT id, concat('row ', id) AS text, element_at(array('a/b', '..', 'é +%', NULL), int(id DIV 250) + 1) AS k FROM range(1000)")
	want := s.rows(rows)
	for _, name := range []string{"a.parquet", "a.csv", "a.json", "a.json.gz", "a.tsv", "a.arrow"} {
		Check(t, rows.Write().Save(t.Context(), "", s.url(name)))
		s.want(s.Read().Load("", s.url(name)), want)
	}
	for _, format := range []string{"parquet", "csv", "json", "arrow"} {
		Check(t, rows.Write().PartitionBy("k").Save(t.Context(), format, s.url(format)))
		s.want(s.Read().Load(format, s.url(format)).OrderBy("id"), want)
	}
}

func testModes(t *testing.T, s *site) {
	write := func(mode io.Mode, name, values string) error {
		w := s.SQL("SELECT * FROM VALUES " + values + " AS t(n, k)").Write().Mode(mode)
		if name == "parts" {
			w = w.PartitionBy("k").Option("partitionOverwriteMode", "dynamic")
		}
		return w.Parquet(t.Context(), s.url(name))
	}
	for name, afterOverwrite := range map[string]string{"a.parquet": "[[5 1]]", "folder": "[[5 1]]", "parts": "[[2 2] [5 1]]"} {
		read := s.ReadParquet(s.url(name)).OrderBy("n")
		Check(t, write(io.ErrorIfExists, name, "(1, 1), (2, 2)"))
		if err := write(io.ErrorIfExists, name, "(9, 1)"); !errors.Is(err, sqlerr.PathAlreadyExists) {
			t.Fatalf("%s: got %v", name, err)
		}
		Check(t, write(io.Ignore, name, "(9, 1)"))
		Check(t, write(io.Append, name, "(3, 1)"))
		s.want(read, "[[1 1] [2 2] [3 1]]")
		Check(t, write(io.Overwrite, name, "(5, 1)"))
		s.want(read, afterOverwrite)
	}
	if keys := s.keys(); len(keys) != 6 || !slices.Contains(keys, "folder/_SUCCESS") {
		t.Errorf("want four files and two marks, got %q", keys)
	}
	parts := s.ReadParquet(s.url("parts"))
	WantError(t, parts.Write().Mode(io.Append).Parquet(t.Context(), s.url("parts")), "partitioned by")
	WantError(t, parts.Write().Mode(io.Overwrite).Parquet(t.Context(), s.store.URL), "whole bucket")
	Check(t, parts.Limit(1).Write().Mode(io.Overwrite).Parquet(t.Context(), s.url("parts")))
	s.want(parts, "[[5 1]]")
}

// large has 20 MB of text: three pieces.
func large(s *site, n string) *frame.DataFrame {
	return s.SQL("SELECT " + n + " AS n, repeat('x', 1000) AS text FROM range(20000)")
}

func testALargeFileGoesInPieces(t *testing.T, s *site) {
	var pieces atomic.Int64
	s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		failing := s.store.SendsPiece(r) && pieces.Add(1) == 1
		if failing {
			s.store.Refuse(w, http.StatusInternalServerError, "InternalError")
		}
		return failing
	})
	Check(t, large(s, "id").Write().CSV(t.Context(), s.url("t")))
	if pieces.Load() != 4 {
		t.Errorf("%d pieces were sent, want three and one again", pieces.Load())
	}
	s.want(s.SQL("SELECT sum(n), sum(length(text)) FROM csv.`"+s.url("t")+"`"), "[[199990000 20000000]]")
	if size := int64(20_200_000); s.fetched.Load() > 2*size*11/10 || s.gets.Load() > 60 {
		t.Errorf("two passes fetched %d bytes in %d requests", s.fetched.Load(), s.gets.Load())
	}
}

func testAFailedLargeWriteLeavesNothing(t *testing.T, s *site) {
	s.put("a.csv", "n\n1\n")
	failing := large(s, "if(id < 19999, id, 1 DIV (id - id))")
	WantError(t, failing.Write().Mode(io.Overwrite).CSV(t.Context(), s.url("a.csv")), "DIVIDE_BY_ZERO")
	var pieces atomic.Int64
	s.deny(func(r *http.Request) bool { return s.store.SendsPiece(r) && pieces.Add(1) >= 2 })
	WantError(t, large(s, "id").Write().Mode(io.Overwrite).CSV(t.Context(), s.url("a.csv")), "AccessDenied")
	s.want(s.ReadCSV(s.url("a.csv")), "[[1]]")
	if keys := s.keys(); len(keys) != 1 {
		t.Errorf("left %q", keys)
	}
}

func testAnOverwriteIsAllOrNothingWhicheverRequestFails(t *testing.T, s *site) {
	for _, killed := range []bool{false, true} {
		for failing, reached := int64(1), true; reached; failing++ {
			name := fmt.Sprint(killed, failing)
			write := func(query string) error {
				return s.SQL(query).Write().Mode(io.Overwrite).PartitionBy("k").JSON(t.Context(), s.url(name))
			}
			s.put(name+"/k=1/a.json", `{"n":1}`)
			s.put(name+"/k=2/a.json", `{"n":2}`)
			changes := s.failChange(failing, killed)
			err := write("SELECT id + 10 AS n, id AS k FROM range(2, 4)")
			s.setIntercept(nil)
			reached = changes.Load() >= failing
			want := "[[1 1] [2 2]]"
			if err == nil || strings.Contains(err.Error(), "the new data is in force, but") {
				want = "[[12 2] [13 3]]"
			}
			s.want(s.ReadJSON(s.url(name)), want)

			Check(t, write("SELECT 0 AS n, 0 AS k"))
			if left := slices.DeleteFunc(s.keys(), func(key string) bool { return !strings.HasPrefix(key, name+"/") }); len(left) != 2 {
				t.Fatalf("the next overwrite left %q", left)
			}
		}
	}
}

func testARivalsFileIsNotLost(t *testing.T, s *site) {
	for _, c := range []struct {
		mode         io.Mode
		rival, cause string
	}{{io.ErrorIfExists, "1", "already exists"}, {io.Append, "2", "has changed"}} {
		s.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
			if isChange(r) {
				s.put("a.csv", "n\n"+c.rival+"\n")
			}
			return false
		})
		WantError(t, s.SQL("SELECT 9 AS n").Write().Mode(c.mode).CSV(t.Context(), s.url("a.csv")), c.cause)
		s.want(s.ReadCSV(s.url("a.csv")), "[["+c.rival+"]]")
	}
}

func testAWriteRefreshesTheCache(t *testing.T, s *site) {
	s.put("t/a.csv", "n\n1\n")
	cached := s.ReadCSV(s.alias("t")).Cache()
	s.want(cached, "[[1]]")
	Check(t, s.SQL("SELECT 2 AS n").Write().Mode(io.Append).CSV(t.Context(), s.url("t")))
	s.want(cached, "[[1] [2]]")
}

// isConditional recognises HTTP's header, and Google's parameter.
func isConditional(r *http.Request) bool {
	return r.Header.Get("If-Match") != "" || r.URL.Query().Has("ifGenerationMatch") && !strings.Contains(r.URL.RawQuery, "ifGenerationMatch=0")
}

func testALostAnswerDoesNotFailAWriteThatTookEffect(t *testing.T, s *site) {
	s.put("a.csv", "n,text\n1,x\n")
	for _, rows := range []*frame.DataFrame{s.SQL("SELECT 2 AS n, 'y' AS text"), large(s, "1")} {
		var commits atomic.Int64
		s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
			lost := isChange(r) && isConditional(r) && commits.Add(1) == 1
			if lost {
				s.proxy.ServeHTTP(httptest.NewRecorder(), r)
				s.store.Refuse(w, http.StatusGatewayTimeout, "Timeout")
			}
			return lost
		})
		Check(t, rows.Write().Mode(io.Append).CSV(t.Context(), s.url("a.csv")))
	}
	s.want(s.SQL("SELECT sum(n) FROM csv.`"+s.url("a.csv")+"`"), "[[20003]]")
}

func testExternalTables(t *testing.T, s *site) {
	Check(t, s.Set("spark.sql.warehouse.dir", t.TempDir()))
	s.put("t/k=1/a.json", `{"n":1}`)
	s.put("t/k=1/b.json", `{"n":2}`)
	for _, statement := range []string{
		"CREATE TABLE t USING json LOCATION '" + s.url("t/") + "'", "INSERT INTO t VALUES (3, 2), (4, 3)", "INSERT OVERWRITE t PARTITION (k = 3) VALUES (5)",
		"CREATE TABLE u LOCATION '" + s.url("u") + "' AS SELECT * FROM t WHERE k > 1",
	} {
		Check(t, s.Exec(t.Context(), statement))
	}
	s.want(s.Table("t"), "[[1 1] [2 1] [3 2] [5 3]]")
	s.want(s.Table("u"), "[[3 2] [5 3]]")
	withPassword := strings.Replace(s.url("v"), "://", "://key:hush@", 1)
	WantError(t, s.Exec(t.Context(), "CREATE TABLE v (n int) LOCATION '"+withPassword+"'"), "bucket name")
}

package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/sqlerr"
)

func testPathsGlobsAndPartitions(t *testing.T, s *site) {
	for name, n := range map[string]int{"t/k=1/a b+c.csv": 1, "t/k=1/b.csv": 2, "t/k=10/a.csv": 3, "t/k=1/_hidden.csv": 9, "t/.x/a.csv": 9, "t2/a.csv": 4} {
		s.put(name, fmt.Sprintf("n\n%d\n", n))
	}
	s.want(s.ReadCSV(s.url("t")), "[[1 1] [2 1] [3 10]]")
	s.want(s.ReadCSV(s.alias("t/k=1/")), "[[1] [2]]")
	s.want(s.Read().Option("recursiveFileLookup", true).CSV(s.url("t/*/a*.csv"), s.url("t2/{a,b}.csv")), "[[1] [3] [4]]")
	s.want(s.ReadCSV(s.url("**/b.csv")), "[[2 1]]")
	s.want(s.Read().Option("basePath", s.url("t")).CSV(s.url("t/k=10")), "[[3 10]]")
	s.want(s.SQL("SELECT input_file_name() FROM csv.`"+s.url("t2")+"`"), "[["+s.url("t2/a.csv")+"]]")

	err := s.ReadCSV(s.url("t/k")).Run(t.Context())
	if WantError(t, err, s.url("t/k")); !errors.Is(err, sqlerr.PathNotFound) {
		t.Errorf("got %v", err)
	}
	s.deny(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Query().Get("prefix"), "k=10/") })
	WantError(t, s.ReadCSV(s.url("t/*/*.csv")).Run(t.Context()), "AccessDenied")
}

func testListingsOfSeveralPages(t *testing.T, s *site) {
	const objects = 1005
	// The names are hidden, so that none is fetched but the last.
	var puts errgroup.Group
	puts.SetLimit(16)
	for i := range objects {
		puts.Go(func() error { return s.tryPut(fmt.Sprintf("t/_%04d", i), "") })
	}
	Check(t, puts.Wait())
	s.put("t/z.json", `{"n":7}`)
	s.want(s.ReadJSON(s.url("t")), "[[7]]")
}

func testAQueryFetchesLittleMoreThanItsColumns(t *testing.T, s *site) {
	var file bytes.Buffer
	Check(t, s.SQL(`SELECT id, cast(1 + pmod(hash(id, 1), 50) AS decimal(15, 2)) AS l_quantity,
		cast(pmod(hash(id, 2), 9999999) / 100 AS decimal(15, 2)) AS l_extendedprice, cast(pmod(hash(id, 3), 11) / 100 AS decimal(15, 2)) AS l_discount,
		md5(string(id)) AS l_comment, date_add(DATE '1992-01-01', pmod(hash(id, 4), 2500)) AS l_shipdate FROM range(200000)`).
		Write().Option("rowGroupRows", 20000).Stream(t.Context(), "parquet", &file))
	s.put("lineitem.parquet", file.String())
	local := filepath.Join(t.TempDir(), "lineitem.parquet")
	Check(t, os.WriteFile(local, file.Bytes(), 0o600))

	footer, err := parquet.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	Check(t, err)
	var needed int64
	groups := footer.Metadata().RowGroups
	for _, group := range groups {
		for _, column := range []int{1, 2, 3, 5} {
			needed += group.Columns[column].MetaData.TotalCompressedSize
		}
	}
	const q6 = "SELECT sum(l_extendedprice * l_discount) FROM parquet.`%s` WHERE l_shipdate >= DATE '1994-01-01' " +
		"AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"
	s.want(s.SQL(fmt.Sprintf(q6, s.url("lineitem.parquet"))), s.rows(s.SQL(fmt.Sprintf(q6, local))))
	// The first three columns are neighbours.
	if s.fetched.Load() > needed*12/10 || s.gets.Load() > int64(2*len(groups)+6) {
		t.Errorf("fetched %d bytes in %d requests, for %d bytes in %d row groups", s.fetched.Load(), s.gets.Load(), needed, len(groups))
	}

	s.gets.Store(0)
	s.want(s.SQL("SELECT id FROM parquet.`"+s.url("lineitem.parquet")+"` WHERE id = 70000"), "[[70000]]")
	if s.gets.Load() > 4 {
		t.Errorf("%d requests for one row group", s.gets.Load())
	}
}

// CutOff returns a writer that sends half of an answer's first write, and drops the connection.
func CutOff(w http.ResponseWriter) http.ResponseWriter { return cutOff{w} }

type cutOff struct{ http.ResponseWriter }

func (c cutOff) Write(p []byte) (int, error) {
	_, _ = c.ResponseWriter.Write(p[:len(p)/2])
	c.ResponseWriter.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

func testReadsAreRetriedButNeverShort(t *testing.T, s *site) {
	s.put("a.json", strings.Repeat("{\"n\":1}\n", 1000))
	sum := s.SQL("SELECT sum(n) FROM json.`" + s.url("a.json") + "`")
	var requests atomic.Int64
	var always atomic.Bool
	s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		if rangeOf(r) == "" {
			return false
		}
		switch n := requests.Add(1); {
		case n == 1:
			s.store.Refuse(w, http.StatusServiceUnavailable, "SlowDown")
		case n == 2 || always.Load():
			s.proxy.ServeHTTP(CutOff(w), r)
		default:
			return false
		}
		return true
	})
	s.want(sum, "[[1000]]")
	always.Store(true)
	WantError(t, sum.Run(t.Context()), "broke off")
}

func testListingsAreRetried(t *testing.T, s *site) {
	s.put("t/a.json", `{"n":1}`)
	s.put("t/b.json", `{"n":2}`)
	var listings atomic.Int64
	s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		if isListing(r) && listings.Add(1)%2 == 1 {
			s.proxy.ServeHTTP(CutOff(w), r)
		}
		return false
	})
	s.want(s.ReadJSON(s.url("t")), "[[1] [2]]")
}

func testAnObjectThatChangesIsAnError(t *testing.T, s *site) {
	s.put("a.csv", "n\n1\n")
	var requests atomic.Int64
	s.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if rangeOf(r) != "" && requests.Add(1) == 1 {
			s.put("a.csv", "n\n2\n")
		}
		return false
	})
	WantError(t, s.ReadCSV(s.url("a.csv")).Run(t.Context()), "has changed")
}

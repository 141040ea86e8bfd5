package scan_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
)

const batchRows, batches = 100, 50

// A ledger is a table for one thread that notes what is read of it. Every column has the row's number.
// Each batch is a morsel, and is skipped if the predicates rule it out.
type ledger struct {
	request io.Request
	next    int64 // the first row of the next morsel
	pending bool
	broken  error

	batches, closes int
	decoded         map[string]int
}

func (*ledger) Schema() columnar.Schema {
	return columnar.Schema{{Name: "a", Type: columnar.BigInt}, {Name: "b", Type: columnar.BigInt}, {Name: "c", Type: columnar.BigInt}}
}

func (l *ledger) Scan(_ context.Context, request io.Request) (io.Scan, error) {
	l.request, l.decoded = request, map[string]int{}
	return l, nil
}

func (*ledger) Morsels() int           { return batches }
func (*ledger) Size() int64            { return 0 }
func (l *ledger) NewReader() io.Reader { return l }
func (l *ledger) Close() error         { l.closes++; return nil }

func (l *ledger) Claim() (bool, error) {
	l.next, l.pending = l.next+batchRows, true
	return l.next <= batches*batchRows, nil
}

func (l *ledger) Next(*columnar.Arena) (int, error) {
	zone := io.Zone{Min: columnar.IntScalar(columnar.BigInt, l.next-batchRows), Max: columnar.IntScalar(columnar.BigInt, l.next-1), NoNulls: true}
	if !l.pending || slices.ContainsFunc(l.request.Predicates(), func(p io.Predicate) bool { return !p.MayMatch(zone) }) {
		return 0, nil
	}
	l.pending = false
	l.batches++
	return batchRows, nil
}

func (l *ledger) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	if selection == nil {
		selection = a.Sequence(0, batchRows)
	}
	l.decoded[l.request.Schema[i].Name] += len(selection)
	values := make([]int64, len(selection))
	for at, row := range selection {
		values[at] = l.next - batchRows + int64(row)
	}
	return columnar.Of(a, columnar.BigInt, values), l.broken
}

// query runs SQL in which the ledger is t.
func (l *ledger) query(t *testing.T, text string, options ...frame.Option) (rows []int64, err error) {
	t.Helper()
	s := newSession(t, append(options, frame.Threads(1))...)
	must(t, s.FromTable("t", l).CreateTempView(t.Context(), "t"))
	err = s.SQL(text).Collect(t.Context(), &rows)
	return rows, err
}

func TestBatchesThatCannotMatchAreNotRead(t *testing.T) {
	for _, c := range []struct {
		query   string
		want    []int64
		batches int
		runtime bool // whether a runtime filter does the skipping
	}{
		{"SELECT a FROM t WHERE a = 250", []int64{250}, 1, false},
		{"SELECT a FROM t WHERE a IN (4100, 7, NULL)", []int64{7, 4100}, 2, false},
		{"SELECT count(*) FROM t WHERE a < 100", []int64{100}, 1, false},
		{"SELECT count(*) FROM t WHERE a <= 100", []int64{101}, 2, false},
		{"SELECT count(*) FROM t WHERE 4899 < a", []int64{100}, 1, false},
		{"SELECT count(*) FROM t WHERE a >= 4899", []int64{101}, 2, false},
		{"SELECT a FROM t WHERE b IS NULL", nil, 0, false},
		{"SELECT a FROM t WHERE a = 1 OR b % 4999 = 4998", []int64{1, 4998}, batches, false},
		{"SELECT a FROM t LIMIT 2", []int64{0, 1}, 1, false},
		{"SELECT a FROM t JOIN VALUES 310L, 320L AS k(k) ON b = k", []int64{310, 320}, 1, true},
		{"SELECT a FROM t WHERE b IN (SELECT id FROM range(4998, 6000))", []int64{4998, 4999}, 1, true},
		{"SELECT count(*) FROM t LEFT JOIN VALUES 310L AS k(k) ON b = k", []int64{5000}, batches, false},
		{"SELECT a FROM t ORDER BY b NULLS LAST LIMIT 2", []int64{0, 1}, 1, true},
		{"SELECT a FROM t ORDER BY b DESC LIMIT 2", []int64{4999, 4998}, batches, true},
	} {
		for _, setting := range []string{"true", "false"} {
			var l ledger
			got, err := l.query(t, c.query, frame.Config("glint.optimizer.runtimeFilters", setting))
			must(t, err)
			want := c.batches
			if c.runtime && setting == "false" {
				want = batches
			}
			if !slices.Equal(got, c.want) || l.batches != want {
				t.Errorf("%s, with runtime filters %s: %v from %d batches, want %v from %d", c.query, setting, got, l.batches, c.want, want)
			}
		}
	}
}

func TestAColumnIsDecodedOnlyForTheRowsStillStanding(t *testing.T) {
	var l ledger
	got, err := l.query(t, "SELECT sum(a + b + c) FROM t WHERE a % 10 = 0 AND b % 20 = 0")
	must(t, err)
	if got[0] != 3*20*(249*250/2) || l.decoded["a"] > 5000 || l.decoded["a"]+l.decoded["b"] > 5500 || l.decoded["c"] != 250 {
		t.Errorf("the sum is %v, after decoding %v", got, l.decoded)
	}
}

func TestTheConditionThatRemovesMostGoesFirst(t *testing.T) {
	var l ledger
	_, err := l.query(t, "SELECT count(*) FROM t WHERE (a & 63) <> 0 AND (b & 63) = 1")
	must(t, err)
	if l.decoded["a"] > 500 {
		t.Errorf("decoded %v", l.decoded)
	}
}

func TestAConditionThatCanFailStaysBehindItsGuard(t *testing.T) {
	got, err := new(ledger).query(t, "SELECT a FROM t WHERE a <> 4000 AND 1 / (b - 4000) = 1")
	if err != nil || !slices.Equal(got, []int64{4001}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAScanIsClosedOnceHoweverItEnds(t *testing.T) {
	for query, broken := range map[string]error{
		"SELECT a FROM t":         nil,
		"SELECT a FROM t LIMIT 1": nil,
		"SELECT b FROM t":         errors.New("unreadable"),
	} {
		l := ledger{broken: broken}
		if _, err := l.query(t, query); !errors.Is(err, broken) || l.closes != 1 {
			t.Errorf("%s: closed %d times, with %v", query, l.closes, err)
		}
	}
}

// A summarizedLedger says how many nulls each column has.
type summarizedLedger struct {
	ledger
	nulls int64
}

func (l *summarizedLedger) Summary(int) (io.Summary, bool) {
	return io.Summary{Rows: batches * batchRows, Nulls: l.nulls}, true
}

func TestTopKSkipsBatchesWhereNoNullCanComeFirst(t *testing.T) {
	for nulls, want := range []int{1, batches} {
		l, s := &summarizedLedger{nulls: int64(nulls)}, newSession(t, frame.Threads(1))
		must(t, s.FromTable("t", l).CreateTempView(t.Context(), "t"))
		must(t, s.SQL("SELECT a FROM t ORDER BY b LIMIT 2").Run(t.Context()))
		if l.batches != want {
			t.Errorf("with %d nulls, %d batches were read, want %d", nulls, l.batches, want)
		}
	}
}

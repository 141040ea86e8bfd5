package frame_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/sequence"
)

func positionSession(t *testing.T, settings ...string) *frame.Session {
	t.Helper()
	s, err := frame.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for pair := range slices.Chunk(settings, 2) {
		if err := s.Set(pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func bigints(t *testing.T, df *frame.DataFrame) (values []int64) {
	t.Helper()
	if err := df.Collect(t.Context(), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

// unpositioned is a source that cannot tell where its rows lie.
type unpositioned struct{ io.Table }

func (u unpositioned) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	scan, err := u.Table.Scan(ctx, request)
	return unpositionedScan{scan}, err
}

type unpositionedScan struct{ io.Scan }

func (u unpositionedScan) NewReader() io.Reader { return struct{ io.Reader }{u.Scan.NewReader()} }

// sampled lists frames of one column, id, whose 4,000 values differ.
func sampled(s *frame.Session, folder string) map[string]*frame.DataFrame {
	return map[string]*frame.DataFrame{
		"range":     s.Range(0, 4000),
		"parquet":   s.ReadParquet(filepath.Join(folder, "parquet")).Select("id"),
		"pruned":    s.ReadParquet(filepath.Join(folder, "parquet")).Filter("part > 0").Select("id").Union(s.Range(-1000, 0)),
		"csv":       s.SQL(fmt.Sprintf("SELECT bigint(id) id FROM csv.`%s`", filepath.Join(folder, "csv"))),
		"own":       s.FromTable("own", unpositioned{sequence.New(0, 4000, 1)}),
		"join":      s.SQL("SELECT a.id * 40 + b.id AS id FROM range(100) a JOIN range(40) b"),
		"full join": s.SQL("SELECT id FROM range(3000) FULL JOIN range(1000, 4000) USING (id)"),
		"aggregate": s.SQL("SELECT DISTINCT id % 4000 AS id FROM range(9000)"),
		"sort":      s.SQL("SELECT id FROM range(4000) ORDER BY id % 7"),
		"generator": s.SQL("SELECT explode(sequence(id * 8, id * 8 + 7)) AS id FROM range(500)"),
		"unpivot":   s.SQL("SELECT id FROM (SELECT id a, id + 2000 b FROM range(2000)) UNPIVOT (id FOR k IN (a, b))"),
		"common":    s.SQL("WITH t AS (SELECT id FROM range(2000)) SELECT id FROM t UNION ALL SELECT id + 2000 FROM t"),
		"copies":    s.SQL("SELECT id % 4000 AS id FROM (SELECT DISTINCT id FROM range(40000)) INTERSECT ALL SELECT id FROM range(4000)"),
		"recursion": s.SQL("WITH RECURSIVE t(id) AS (SELECT id FROM range(1000) UNION ALL SELECT id + 1000 FROM t WHERE id < 3000) SELECT id FROM t"),
	}
}

func TestSamplesAndRowNumbersFollowFromTheData(t *testing.T) {
	folder, plain := t.TempDir(), positionSession(t, "glint.threads", "1", "glint.optimizer.enabled", "false")
	for _, format := range []string{"parquet", "csv"} {
		rows := plain.Range(0, 4000).WithColumn("part", expr.Col("id").Mod(4))
		if err := rows.Write().PartitionBy("part").Save(t.Context(), format, filepath.Join(folder, format)); err != nil {
			t.Fatal(err)
		}
	}
	busy := sampled(positionSession(t, "glint.threads", "16", "glint.batch.rows", "100"), folder)
	for name, df := range sampled(plain, folder) {
		t.Run(name, func(t *testing.T) {
			sample := func(df *frame.DataFrame) []int64 { return bigints(t, df.Sample(0.5, 1).OrderBy("id")) }
			numbers := func(df *frame.DataFrame) []int64 {
				return bigints(t, df.WithColumn("n", expr.MonotonicallyIncreasingID()).OrderBy("id").Select("n"))
			}
			wantSample, wantNumbers := sample(df), numbers(df)
			if n := len(wantSample); n < 1850 || n > 2150 {
				t.Errorf("half of 4,000 rows are %d", n)
			}
			if n := len(sample(df.Sample(0.5, 1))); n < 880 || n > 1120 {
				t.Errorf("half of a half are %d", n)
			}
			if n := len(slices.Compact(slices.Sorted(slices.Values(wantNumbers)))); n != 4000 {
				t.Errorf("4,000 rows have %d numbers", n)
			}
			other := busy[name]
			train := other.Sample(0.8, 1)
			if both := bigints(t, train.Join(other.Except(train), "id")); len(both) > 0 {
				t.Errorf("%d rows are both in a sample and out of it", len(both))
			}
			for _, state := range []string{"as it is", "cached"} {
				if !slices.Equal(sample(other), wantSample) || !slices.Equal(numbers(other), wantNumbers) {
					t.Errorf("%s, the sample or the numbers depend on the plan", state)
				}
				if name != "recursion" {
					other = other.Cache()
				}
			}
		})
	}
}

func TestRowNumbersFollowTheOrderOfRows(t *testing.T) {
	s := positionSession(t, "glint.threads", "4", "glint.batch.rows", "3")
	for query, want := range map[string][]int64{
		"SELECT id FROM range(6) ORDER BY id % 2 DESC":                             {1, 3, 5, 0, 2, 4},
		"SELECT id FROM range(7, 9) UNION ALL SELECT 3 UNION ALL SELECT 5":         {7, 8, 3, 5},
		"SELECT 9 AS id UNION ALL (SELECT id FROM range(3) ORDER BY id DESC)":      {9, 2, 1, 0},
		"SELECT explode(array(id + 5, id)) AS id FROM VALUES (2L), (1L) AS t (id)": {7, 2, 6, 1},
	} {
		numbered := s.SQL(query).WithColumn("n", expr.MonotonicallyIncreasingID())
		for _, df := range []*frame.DataFrame{numbered, numbered.OrderBy("n")} {
			if got := bigints(t, df.Select("id")); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", query, got, want)
			}
		}
	}
}

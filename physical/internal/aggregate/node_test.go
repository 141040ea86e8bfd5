package aggregate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
)

// These inputs are large enough to take the paths that random small tables never do.
// Key k of n has the ids k, k+n, k+2n and so on, so each sum has a closed form.
func TestManyGroups(t *testing.T) {
	const rows = 600_000
	for _, c := range []struct {
		name, key string
		groups    int64
		settings  []string
		ran       string
	}{
		{"few", "id % 7", 7, nil, "HashAggregate"},
		{"merged by one worker", "(id % 20000) * 7919 % 20011", 20_000, nil, "HashAggregate"},
		{"dense", "id % 150000", 150_000, nil, "HashAggregate"},
		{"sparse", "(id % 200000) * 1000003", 200_000, nil, "HashAggregate"},
		{"unique", "string(id)", rows, nil, "keys nearly unique"},
		{"spilled twice", "string(id % 300000)", 300_000, []string{"glint.spill.threshold", "100k", "spark.sql.shuffle.partitions", "2"}, "fell back to sorting"},
		{"shared", "(id % 100000) * 1000003", 100_000, []string{"glint.threads", "16"}, "shared tables"},
		{"shared until too large", "string(id % 300000)", 300_000, []string{"glint.threads", "16", "glint.spill.threshold", "8m"}, "shared tables"},
		{"sorted", "id % 150000", 150_000, []string{"glint.aggregate.hash", "false"}, "SortAggregate"},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := []frame.Option{frame.Threads(2), frame.SpillDir(t.TempDir())}
			for setting := range slices.Chunk(c.settings, 2) {
				options = append(options, frame.Config(setting[0], setting[1]))
			}
			s, err := frame.NewSession(options...)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			df := s.SQL(fmt.Sprintf(`SELECT count(*), count_if(total <> n * lo + %[1]d * (n * (n - 1) div 2) OR n <> odd + even), sum(n)
				FROM (SELECT sum(decimal(id) * 1.0) total, count(*) n, min(id) lo, count(DISTINCT id) FILTER (WHERE id %% 2 = 1) odd, count_if(id %% 2 = 0) even
				      FROM range(%[2]d) GROUP BY %[3]s)`, c.groups, rows, c.key))
			var got [][]any
			if err := df.Collect(t.Context(), &got); err != nil || !slices.Equal(got[0], []any{c.groups, int64(0), int64(rows)}) {
				t.Fatalf("groups, wrong groups and rows: %v, %v", got, err)
			}
			if plan, err := df.ExplainAnalyze(t.Context()); err != nil || !strings.Contains(plan, c.ran) {
				t.Errorf("no %q in\n%s%v", c.ran, plan, err)
			}
		})
	}
}

// Groups of seven rows straddle the ends of morsels. Each branch of a union starts its keys afresh.
func TestGroupsThatArriveInOrder(t *testing.T) {
	const groups = 90_000
	inOrder := fmt.Sprint("SELECT id FROM range(", 7*groups, ")")
	for input, copies := range map[string]int64{inOrder: 1, inOrder + " UNION ALL " + inOrder: 2} {
		for _, threads := range []int{1, 2, 9} {
			s, err := frame.NewSession(frame.Threads(threads), frame.SpillDir(t.TempDir()))
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			df := s.SQL(fmt.Sprintf(`SELECT count(*), count_if(total <> %[1]d * (49 * k + 21) OR size(ids) <> 7 * %[1]d OR top <> string(7 * k + 1000006))
				FROM (SELECT id div 7 AS k, sum(id) total, collect_list(id) ids, max(string(id + 1000000)) top FROM (%[2]s) GROUP BY 1)`, copies, input))
			var got [][]any
			if err := df.Collect(t.Context(), &got); err != nil || !slices.Equal(got[0], []any{int64(groups), int64(0)}) {
				t.Errorf("%d copies on %d threads: groups and wrong groups: %v, %v", copies, threads, got, err)
			}
		}
	}
}

// Key k of n has the ids k, k+n and so on, and the union's second branch has them again with a minus.
func TestFirstAndLastFollowTheInputsOrder(t *testing.T) {
	const rows = 240_000
	for _, settings := range [][]string{
		{"glint.threads", "2"}, {"glint.threads", "16"}, {"glint.spill.threshold", "100k"}, {"glint.aggregate.hash", "false"},
	} {
		s, err := frame.NewSession(frame.Threads(5), frame.SpillDir(t.TempDir()), frame.Config(settings[0], settings[1]))
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		for _, groups := range []int64{3, 120_000} {
			df := s.SQL(fmt.Sprintf(`SELECT count(*), count_if(a <> lo OR z <> string(-hi) OR second <> lo + %[1]d OR none IS NOT NULL)
				FROM (SELECT min(id) lo, max(id) hi, first(x) a, last(string(x)) z, first(if(x >= %[1]d, x, NULL), true) second, first(x) FILTER (WHERE id < 0) none
				      FROM (SELECT id, id x FROM range(%[2]d) UNION ALL SELECT id, -id FROM range(%[2]d)) GROUP BY string(id %% %[1]d))`, groups, rows))
			var got [][]any
			if err := df.Collect(t.Context(), &got); err != nil || !slices.Equal(got[0], []any{groups, int64(0)}) {
				t.Errorf("%v, %d groups: groups and wrong groups: %v, %v", settings, groups, got, err)
			}
		}
	}
}

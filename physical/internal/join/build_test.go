package join_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/glintdf/glint/frame"
)

// These build sides span many morsels and partitions, which random small tables never do. Build row i has
// the key of i % keys, or null if that is a multiple of 10, and each key is probed once.
func TestLargeBuildSides(t *testing.T) {
	const rows = 100_000
	for _, c := range []struct {
		name, key string
		keys      int64
	}{
		{"dense", "%s * 3", 25_000},
		{"sparse and unique", "%s * 1000003", rows},
		{"strings", "concat('a key that is not inline ', %s)", 50_000},
		{"few", "%s * 1000003", 20},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, err := frame.NewSession(frame.Threads(5))
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			buildKey := fmt.Sprintf(c.key, fmt.Sprintf("if(id %% 10 = 0, NULL, id %% %d)", c.keys))
			var got [][]any
			err = s.SQL(fmt.Sprintf(`SELECT /*+ BROADCAST(b) */ count(*), count_if(b.id %% %d = p.id), sum(b.id)
				FROM (SELECT id, %s k FROM range(%d)) p JOIN (SELECT id, %s k FROM range(%d)) b USING (k)`,
				c.keys, fmt.Sprintf(c.key, "id"), 2*rows, buildKey, rows)).Collect(t.Context(), &got)
			const matches, sum = rows * 9 / 10, rows*(rows-1)/2 - rows*(rows/10-1)/2
			if want := []any{int64(matches), int64(matches), int64(sum)}; err != nil || !slices.Equal(got[0], want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}

package frame_test

import (
	"slices"
	"testing"

	"github.com/glintdf/glint/frame"
)

func TestOverwriteFollowsThePartitionOverwriteMode(t *testing.T) {
	for mode, want := range map[string][]int64{"static": {3}, "dynamic": {1, 3}} {
		session, err := frame.NewSession(frame.Config("spark.sql.sources.partitionOverwriteMode", mode))
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		ctx, folder := t.Context(), t.TempDir()
		for _, rows := range []string{"(1L, 'a'), (2L, 'b')", "(3L, 'b')"} {
			err := session.SQL("SELECT * FROM VALUES "+rows+" AS t(n, k)").Write().Mode(frame.Overwrite).PartitionBy("k").Parquet(ctx, folder)
			if err != nil {
				t.Fatal(err)
			}
		}
		var got []int64
		if err := session.ReadParquet(folder).Select("n").OrderBy("n").Collect(ctx, &got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v and %v, want %v", mode, got, err, want)
		}
	}
}

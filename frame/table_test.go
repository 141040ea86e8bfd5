package frame_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

func TestSaveAsTable(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := newSession(t, frame.Warehouse(dir))
	has := func(want ...int64) {
		t.Helper()
		var got []int64
		must(t, newSession(t, frame.Warehouse(dir)).Table("default.t").Select("a").OrderBy("a").Collect(ctx, &got))
		if !slices.Equal(got, want) {
			t.Errorf("the table has %v, want %v", got, want)
		}
	}
	first := s.SQL("SELECT 'x' AS p, 1 AS a").Write().PartitionBy("p")
	must(t, first.SaveAsTable(ctx, "t"))
	if err := first.SaveAsTable(ctx, "t"); !errors.Is(err, sqlerr.TableAlreadyExists) {
		t.Errorf("saving again gave %v", err)
	}
	must(t, first.Mode(frame.Ignore).SaveAsTable(ctx, "t"))
	must(t, s.SQL("SELECT 'y' AS p, 2 AS a").Write().Mode(frame.Append).SaveAsTable(ctx, "t"))
	must(t, s.SQL("SELECT 3, 'z'").Write().InsertInto(ctx, "t"))
	has(1, 2, 3)
	must(t, s.Table("t").Filter("a > 1").Select("a").Write().Mode(frame.Overwrite).SaveAsTable(ctx, "t"))
	has(2, 3)
}

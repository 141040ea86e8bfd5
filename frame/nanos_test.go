package frame_test

import (
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func TestTimesReachGoExactly(t *testing.T) {
	type trade struct {
		At    time.Time     `glint:"at,timestamp(9)"`
		Local time.Time     `glint:"local,timestamp_ntz(9)"`
		Clock time.Duration `glint:"clock,time(9)"`
		Opens time.Time     `glint:"opens,time"`
		Term  temporal.CalendarInterval
	}
	at, opens := time.Date(2024, 2, 29, 13, 45, 0, 100, time.UTC), time.Date(0, 1, 1, 9, 30, 0, 0, time.UTC)
	trades := []trade{
		{at, at, time.Hour + 1, opens, temporal.CalendarInterval{Months: -1, Days: 2, Micros: 3}},
		{at.Add(1), at, 0, opens, temporal.CalendarInterval{}},
	}
	s, path := newSession(t), filepath.Join(t.TempDir(), "trades.parquet")
	must(t, s.FromStructs(trades).Write().Parquet(t.Context(), path))

	for name, df := range map[string]*frame.DataFrame{
		"a literal":   s.ReadParquet(path).Filter(expr.Col("at").Eq(at)),
		"a parameter": s.SQL("SELECT * FROM parquet.`"+path+"` WHERE at = ?", at),
	} {
		var got []trade
		must(t, df.Collect(t.Context(), &got))
		if !reflect.DeepEqual(got, trades[:1]) {
			t.Errorf("with %s, got %v, want %v", name, got, trades[:1])
		}
	}
}

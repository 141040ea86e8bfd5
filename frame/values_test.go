package frame_test

import (
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
)

func TestNotebookShowsRowsAndErrorsAsText(t *testing.T) {
	s := newSession(t)
	for df, want := range map[*frame.DataFrame]string{
		s.SQL("SELECT '<i>' AS a"): "&lt;i&gt;</td>",
		s.Range(0, endless):        "showing the first 20 rows",
		s.SQL("SELECT `<i>`"):      ">[UNRESOLVED_COLUMN",
	} {
		shown := df.SimpleRender()
		if page := shown["text/html"].(string); !strings.Contains(page, want) || strings.Contains(page, "<i>") || shown["text/plain"] == "" {
			t.Errorf("got %v", shown)
		}
	}
}

const manyRows = 10_000_000

func reportRows(b *testing.B) {
	b.ReportMetric(manyRows*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mrows/s")
}

func BenchmarkFromStructs(b *testing.B) {
	s, rows := newSession(b), backendtest.Visits(manyRows)
	for b.Loop() {
		_, err := s.FromStructs(rows).Plan()
		must(b, err)
	}
	reportRows(b)
}

func BenchmarkCollect(b *testing.B) {
	df := newSession(b).FromStructs(backendtest.Visits(manyRows))
	for b.Loop() {
		must(b, df.Collect(b.Context(), new([]backendtest.Visit)))
	}
	reportRows(b)
}

func BenchmarkSmallQuery(b *testing.B) {
	s, rows := newSession(b), backendtest.Visits(100)
	b.ReportAllocs()
	for b.Loop() {
		var totals []struct {
			Page  string
			Total float64
		}
		must(b, s.FromStructs(rows).Filter(col("count").Gt(10)).GroupBy("page").Agg(expr.Sum("score").As("total")).Collect(b.Context(), &totals))
	}
}

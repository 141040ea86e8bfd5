package chart

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

func Example() {
	sales := frame.FromColumns("city", []string{"Lyon", "Kobe"}, "units", []int{71, 99})
	svg, err := Bar(sales, "city", "units").Title("Units by city").Draw(context.Background())
	fmt.Println(strings.Contains(svg, ">Kobe</text>"), err)
	// Output: true <nil>
}

// texts saves a chart, requires well-formed XML, and returns its pieces of text.
func texts(t *testing.T, c *Chart) (all []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chart.svg")
	if err := c.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	svg, err := os.ReadFile(path)
	if err != nil || strings.Contains(string(svg), "NaN") {
		t.Fatalf("%v in\n%s", err, svg)
	}
	for decoder := xml.NewDecoder(strings.NewReader(string(svg))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	df := frame.FromColumns("<k>", []string{`<script>"&`, "a\x00b"}, "]]>", []int{1, 2}, "b", []int{3, 4})
	got := texts(t, Bar(df, "<k>", "]]>", "b").Title("</svg>"))
	for _, want := range []string{`<script>"&`, `a\x00b`, "<k>", "]]>", "</svg>"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %s in %q", want, got)
		}
	}
}

func TestEveryKindDrawsGapsAndEmptyFrames(t *testing.T) {
	df := frame.SQL(`VALUES (DATE '2026-03-01', 1.5D, NULL), (NULL, 2, NULL), (DATE '2026-03-02', double('inf'), NULL),
		(DATE '2026-03-03', double('nan'), int(NULL)), (DATE '2026-03-05', 4, NULL)`).ToDF("day", "y", "none")
	for _, df := range []*frame.DataFrame{df, df.Limit(1), df.Limit(0)} {
		for _, c := range []*Chart{Bar(df, "day", "y", "none"), Line(df, "day", "y", "none"), Scatter(df, "y", "none"), Histogram(df, "y", 5),
			Box(df, "y", "none"), Box(df, "y").By("day"), Heatmap(df, "day"), Bar(df, "day", "y").By("none"), Line(df, "day", "y").By("day")} {
			if got := texts(t, c.Title("title")); !slices.Contains(got, "title") {
				t.Errorf("got %q", got)
			}
		}
	}
	if got := texts(t, Line(df, "day", "y")); !slices.Contains(got, "2026-03-05") {
		t.Errorf("no date in %q", got)
	}
}

func TestBinsCoverTheRange(t *testing.T) {
	d := drawing{ctx: t.Context(), Chart: &Chart{df: frame.SQL("SELECT explode(array(10, 11, 12, 15.9, 16, 18, NULL)) AS v")}}
	if least, width, counts, err := d.countBins("v", 4); least != 10 || width != 2 || !slices.Equal(counts, []float64{2, 1, 1, 2}) {
		t.Errorf("from %g by %g: %v, %v", least, width, counts, err)
	}
}

func TestTicksAreRoundNumbers(t *testing.T) {
	for span, want := range map[[2]float64]string{{-3, 26}: "0 5 10 15 20 25", {0.05, 0.75}: "0.1 0.2 0.3 0.4 0.5 0.6 0.7"} {
		var labels []string
		for _, tick := range numberTicks(span[0], span[1]) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: got %s", span, got)
		}
	}
}

func TestTimeTicksAreRoundDates(t *testing.T) {
	for span, want := range map[[2]string]string{
		{"2026-01-17", "2026-12-20"}: "2026-03 2026-05 2026-07 2026-09 2026-11",
		{"1988-04-12", "2015-11-19"}: "1990 1995 2000 2005 2010 2015",
		{"2026-03-04", "2026-03-25"}: "2026-03-09 2026-03-16 2026-03-23", // Mondays
	} {
		from, _ := time.Parse(time.DateOnly, span[0])
		to, _ := time.Parse(time.DateOnly, span[1])
		var labels []string
		for _, tick := range timeTicks(float64(from.Unix()), float64(to.Unix())) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: got %s", span, got)
		}
	}
}

func TestByMakesASeriesOfEachValue(t *testing.T) {
	df := frame.SQL("VALUES ('b', 10, 1), ('a', 9, 2), ('b', 9, 3) t(label, k, v)")
	got, err := drawing{ctx: t.Context(), Chart: Bar(df, "label", "v").By("k")}.labelled("label", []string{"v"}, 2)
	if text := fmt.Sprint(got.series, got.rows[0].X, got.rows[0].Y, got.rows[1].Y); err != nil || text != "[9 10]b[3 1] [2 NaN]" {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestWhiskersStopAtTheLastValueWithinReach(t *testing.T) {
	d := drawing{ctx: t.Context(), Chart: &Chart{df: frame.SQL("SELECT explode(array(1, 2, 3, 4, 100, double('NaN'), NULL)) AS v")}}
	got, err := d.measureBoxes([]string{"v"})
	if want := (box{Name: "v", Least: 1, Low: 1, Quartiles: [3]float64{2, 3, 4}, High: 4, Greatest: 100}); err != nil || len(got) != 1 || got[0] != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPNGHasTheGivenSize(t *testing.T) {
	c := Line(frame.Range(0, 3), "id", "id").Size(301, 200).XLabel("across").YLabel("up")
	encoded, err := c.DrawPNG(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if image, err := png.DecodeConfig(bytes.NewReader(encoded)); err != nil || image.Width != 301 || image.Height != 200 {
		t.Errorf("got %+v, %v", image, err)
	}
	if got := texts(t, c); !slices.Contains(got, "across") || !slices.Contains(got, "up") {
		t.Errorf("no labels in %q", got)
	}
}

func TestMistakesNameTheCall(t *testing.T) {
	df := frame.Range(0, 1<<40).WithColumn("word", "x")
	for c, want := range map[*Chart]sqlerr.Condition{
		Bar(df, "word", "ib"):                     sqlerr.UnresolvedColumn,
		Bar(df, "id", "word"):                     sqlerr.DatatypeMismatch,
		Line(df, "word", "id"):                    sqlerr.DatatypeMismatch,
		Line(df, "id"):                            sqlerr.InvalidParameter,
		Scatter(df, "id", "id"):                   sqlerr.InvalidParameter,
		Histogram(df, "id", 0):                    sqlerr.InvalidParameter,
		Box(df, "id").Size(1, 1):                  sqlerr.InvalidParameter,
		Bar(df.Limit(2), "word", "id").By("word"): sqlerr.InvalidParameter,
	} {
		if _, err := c.Draw(t.Context()); !errors.Is(err, want) || !strings.Contains(err.Error(), "chart_test.go") || c.SimpleRender()["text/plain"] != err.Error() {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

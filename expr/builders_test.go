package expr_test

import (
	"fmt"
	"testing"

	"github.com/glintdf/glint/expr"
)

func TestArgumentsMeanWhatTheirPlaceSays(t *testing.T) {
	names, columns := []string{"a", "b"}, []expr.Column{expr.Col("a"), expr.Col("b")}
	for _, c := range []struct {
		built expr.Column
		want  string
	}{
		{expr.MaxBy("name", "score"), "max_by(name, score)"},
		{expr.MinBy("name", "score"), "min_by(name, score)"},
		{expr.Grouping("city"), "grouping(city)"},
		{expr.GroupingID("city", "day"), "grouping_id(city, day)"},
		{expr.ElementAt("prices", "tea"), "element_at(prices, 'tea')"},
		{expr.JSONTuple("doc", "a", "b"), "json_tuple(doc, 'a', 'b')"},
		{expr.Lag("word", "n", "none"), "lag(word, n, 'none')"},
		{expr.ConcatWS("-", columns), "concat_ws('-', a, b)"},
		{expr.Col("x").In(columns), "in(x, a, b)"},
		{expr.Col("x").In(names), "in(x, 'a', 'b')"},
		{expr.Col("x").In([]any{1, "b"}), "in(x, 1, 'b')"},
		{expr.Col("x").In([]expr.Column{}), "false"},
		{expr.CountDistinct(names), "count(DISTINCT a, b)"},
		{expr.Rank().Over(expr.PartitionBy(names).OrderBy(columns)), "rank() OVER (PARTITION BY a, b ORDER BY a ASC NULLS FIRST, b ASC NULLS FIRST)"},
	} {
		if got := fmt.Sprint(c.built); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

package frame_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/logical"
)

// restrict returns the rule that shows only some rows of the view numbers.
func restrict(condition expr.Column) frame.Option {
	return frame.ResolutionRule(logical.NewRule("restrict", func(node logical.Plan) logical.Plan {
		if table, ok := node.(*logical.Relation); ok && slices.Equal(table.Name, []string{"numbers"}) {
			return &logical.Filter{Condition: condition.Expr(), Input: node}
		}
		return node
	}))
}

func TestResolutionRulesReachEveryNodeAndKeepFramesRecognizable(t *testing.T) {
	s := newSession(t, restrict(col("id").Mod(2).Eq(0)), restrict(col("id").Gt(0)))
	must(t, s.Range(0, 6).CreateTempView(t.Context(), "numbers"))
	must(t, s.Exec(t.Context(), "CREATE TEMP VIEW tens AS SELECT id * 10 AS id FROM numbers"))
	numbers := s.Table("numbers")
	halves := numbers.Select(expr.IntDiv("id", 2).As("id"))
	other := s.Range(0, 9)
	for df, want := range map[*frame.DataFrame]string{
		numbers:         "id [[2] [4]]",
		s.Table("tens"): "id [[20] [40]]",
		s.SQL("SELECT (SELECT sum(id) FROM numbers) AS id"):                                                       "id [[6]]",
		numbers.Join(other, numbers.Col("id").Eq(other.Col("id").Add(1))).Select(numbers.Col("id")).OrderBy("id"): "id [[2] [4]]",
		halves.Join(other, halves.Col("id").Eq(other.Col("id").Add(1))).Select(other.Col("id")).OrderBy("id"):     "id [[0] [1]]",
	} {
		if got := backendtest.Summary(t, df); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	plan, err := halves.Cache().Filter("id > 1").Explain(t.Context())
	if must(t, err); !strings.Contains(plan, "Scan cached") || backendtest.Summary(t, halves) != "id [[1] [2]]" {
		t.Errorf("the cache was not read, or has other rows:\n%s", plan)
	}
}

package optimizer_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/glintdf/glint/frame"
)

func TestOwnFunctionsAreNotTakenForBuiltInOnes(t *testing.T) {
	s, err := frame.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var got []string
	err = errors.Join(
		s.RegisterFunc("concat", func(a, b string) string { return "(" + a + b + ")" }),
		s.RegisterFunc("isnull", func(text string) bool { return text == "b" }),
		s.SQL("SELECT concat(concat(x, x), x) FROM VALUES 'a', 'b' t(x) WHERE NOT isnull(x)").Collect(t.Context(), &got))
	if want := []string{"((aa)a)"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOwnFunctionsChangeNoOtherFunction(t *testing.T) {
	s, err := frame.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for _, name := range []string{"locate", "sqrt", "lower", "concat", "isnull", "negative", "like", "when", "coalesce", "rand", "cast", "count"} {
		if err := s.RegisterFunc(name, func(string) string { return "own" }); err != nil {
			t.Fatal(err)
		}
	}
	for query, want := range map[string]string{
		"SELECT lower('A')":                                                 "own",
		"SELECT instr('abc', 'c')":                                          "3",
		"SELECT stddev(x) FROM VALUES 2, 4, 6 t(x)":                         "2.0",
		"SELECT 'Ab' ILIKE 'a%' AND 'b' NOT ILIKE 'a%'":                     "true",
		"SELECT 'a' || -id || (id IS NULL) FROM range(1, 2)":                "a-1false",
		"SELECT CASE WHEN 'a' LIKE 'a' THEN 1 + '2' END":                    "3",
		"SELECT id FROM range(1) FULL JOIN range(1) USING (id)":             "0",
		"SELECT id FROM range(1) WHERE id NOT IN (SELECT 5)":                "0",
		"SELECT id FROM (SELECT * FROM range(1)) TABLESAMPLE (100 PERCENT)": "0",
	} {
		var got []string
		err := s.SQL("SELECT string(x) FROM ("+query+") t(x)").Collect(t.Context(), &got)
		if err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, %v; want %s", query, got, err, want)
		}
	}
}

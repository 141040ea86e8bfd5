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

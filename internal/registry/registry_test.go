package registry

import (
	"slices"
	"testing"
)

func TestCopiesAreIndependent(t *testing.T) {
	var defaults Registry[int]
	first, second := defaults.Copy(), defaults.Copy()
	defaults.Add("Early", 1) // before either copy is used
	first.Add("own", 2)
	first.Add("EARLY", 3)
	if value, ok := second.Lookup("early"); value != 1 || !ok {
		t.Errorf("the second copy has %d, %t", value, ok)
	}
	defaults.Add("late", 4)
	for r, want := range map[*Registry[int]][]string{&defaults: {"early", "late"}, first: {"early", "own"}, second: {"early"}} {
		if got := r.Names(); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

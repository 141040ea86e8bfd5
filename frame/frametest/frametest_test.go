package frametest_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/frametest"
)

func TestDiff(t *testing.T) {
	of := func(rows ...[]any) *frame.DataFrame { return frame.FromRows("k string, x array<double>", rows) }
	a, b, nearlyB := []any{"a", []any{1.0, math.NaN()}}, []any{nil, []any{100.0}}, []any{nil, []any{100.001}}
	anyOrder, loose := frametest.AnyOrder(), frametest.Tolerance(1e-4)
	for i, c := range []struct {
		got, want  *frame.DataFrame
		options    []frametest.Option
		difference string
	}{
		{of(a, b), of(a, b), nil, ""},
		{of(b, a), of(a, b), []frametest.Option{anyOrder}, ""},
		{of(nearlyB, a), of(a, b), []frametest.Option{anyOrder, loose}, ""},
		{of(a, nearlyB), of(a, b), nil, "- row 1: k=null x=[100]\n+ row 1: k=null x=[100.001]\n"},
		{of(b, a, a), of(a, b), []frametest.Option{anyOrder}, "+ row 2: k=\"a\" x=[1, NaN]\n"},
		{of([]any{"null", nil}), of([]any{nil, nil}), nil, "- row 0: k=null x=null\n+ row 0: k=\"null\" x=null\n"},
		{of([]any{"", []any{math.Inf(1)}}), of([]any{"", []any{1.0}}), []frametest.Option{loose}, "- row 0: k=\"\" x=[1]\n+ row 0: k=\"\" x=[+Inf]\n"},
		{of(a).Select("k"), of(a), nil, "- columns: k string, x array<double>\n+ columns: k string\n"},
	} {
		if got, err := frametest.Diff(t.Context(), c.got, c.want, c.options...); err != nil || got != c.difference {
			t.Errorf("case %d gave %q, %v", i, got, err)
		}
	}
}

type recorder struct {
	testing.TB
	message string
}

func (r *recorder) Errorf(format string, args ...any) { r.message = fmt.Sprintf(format, args...) }

func TestEqualFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	frametest.Equal(r, frame.Range(0, 1), frame.Range(0, 2))
	if want := "the frames differ (- wanted, + got):\n- row 1: id=1\n"; r.message != want {
		t.Errorf("reported %q", r.message)
	}
}

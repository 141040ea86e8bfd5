// Package frametest compares data frames in a program's tests:
//
//	got := report(orders)
//	want := frame.FromRows("country string, total double", [][]any{{"FR", 250.5}, {"JP", 80}})
//	frametest.Equal(t, got, want, frametest.AnyOrder(), frametest.Tolerance(1e-9))
package frametest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
)

// An Option loosens a comparison.
type Option struct{ apply func(*comparison) }

type comparison struct {
	anyOrder  bool
	tolerance float64
}

// AnyOrder lets the rows come in any order. Each must still occur as often in both frames.
func AnyOrder() Option { return Option{func(c *comparison) { c.anyOrder = true }} }

// Tolerance lets two floating-point numbers differ by that fraction of the larger, or by that much if both are below 1.
func Tolerance(fraction float64) Option {
	return Option{func(c *comparison) { c.tolerance = fraction }}
}

// Equal fails a test, and prints the difference, unless two frames have the same columns, types and rows.
func Equal(t testing.TB, got, want *frame.DataFrame, options ...Option) {
	t.Helper()
	difference, err := Diff(t.Context(), got, want, options...)
	if err != nil {
		t.Fatal(err)
	}
	if difference != "" {
		t.Errorf("the frames differ (- wanted, + got):\n%s", difference)
	}
}

// Diff describes how two frames differ, and is empty if they do not. A line that starts with - is only in want, and one with +
// only in got. Null equals null, and NaN equals NaN.
func Diff(ctx context.Context, got, want *frame.DataFrame, options ...Option) (string, error) {
	var c comparison
	for _, option := range options {
		if option.apply != nil {
			option.apply(&c)
		}
	}
	gotTable, err := collect(ctx, got)
	if err != nil {
		return "", err
	}
	wantTable, err := collect(ctx, want)
	if err != nil {
		return "", fmt.Errorf("in the wanted frame: %w", err)
	}
	if !gotTable.schema.Equal(wantTable.schema) {
		return fmt.Sprintf("- columns: %s\n+ columns: %s\n", wantTable.schema, gotTable.schema), nil
	}
	missing, extra := c.unmatched(wantTable.rows, gotTable.rows)
	return list("-", missing, wantTable) + list("+", extra, gotTable), nil
}

func list(sign string, rows []int, of table) string {
	const mostListed = 10
	var text strings.Builder
	for _, i := range rows[:min(len(rows), mostListed)] {
		fmt.Fprintf(&text, "%s row %d: %s\n", sign, i, of.spell(i))
	}
	if len(rows) > mostListed {
		fmt.Fprintf(&text, "%s and %d more of %d rows\n", sign, len(rows)-mostListed, len(of.rows))
	}
	return text.String()
}

package frametest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
)

type table struct {
	schema columnar.Schema
	cells  [][]any
	rows   []row
}

// A row is split into what must be the same and the floats, which may only be close.
type row struct {
	exact  string
	floats []float64
}

func collect(ctx context.Context, df *frame.DataFrame) (t table, err error) {
	if t.schema, err = df.Schema(ctx); err != nil {
		return t, err
	}
	if err := df.Collect(ctx, &t.cells); err != nil {
		return t, err
	}
	t.rows = make([]row, len(t.cells))
	for i, cells := range t.cells {
		r := &t.rows[i]
		r.exact = spell(cells, func(x float64) string {
			r.floats = append(r.floats, x)
			return "#"
		})
	}
	return t, nil
}

func (t table) spell(row int) string {
	parts := make([]string, len(t.schema))
	for i, cell := range t.cells[row] {
		parts[i] = t.schema[i].Name + "=" + spell(cell, func(x float64) string { return fmt.Sprint(x) })
	}
	return strings.Join(parts, " ")
}

// spell writes a value so that no two look alike, and leaves its floats to a function.
func spell(value any, float func(float64) string) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(value)
	case float32:
		return float(float64(value))
	case float64:
		return float(value)
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano)
	case []any:
		parts := make([]string, len(value))
		for i, element := range value {
			parts[i] = spell(element, float)
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	m := reflect.ValueOf(value)
	if m.Kind() != reflect.Map {
		return fmt.Sprint(value)
	}
	entries := map[string]any{}
	for key, value := range m.Seq2() {
		entries[fmt.Sprintf("%q", fmt.Sprint(key))] = value.Interface()
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		parts = append(parts, key+": "+spell(entries[key], float))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (c comparison) matches(a, b row) bool {
	return a.exact == b.exact && slices.EqualFunc(a.floats, b.floats, func(x, y float64) bool {
		gap := math.Abs(x - y)
		return cmp.Compare(x, y) == 0 || !math.IsInf(gap, 0) && gap <= c.tolerance*max(1, math.Abs(x), math.Abs(y))
	})
}

// unmatched returns the numbers of the rows on each side that have no partner on the other.
func (c comparison) unmatched(want, got []row) (missing, extra []int) {
	if c.anyOrder {
		return c.unmatchedInAnyOrder(want, got)
	}
	for i := range max(len(want), len(got)) {
		if i < len(want) && i < len(got) && c.matches(want[i], got[i]) {
			continue
		}
		if i < len(want) {
			missing = append(missing, i)
		}
		if i < len(got) {
			extra = append(extra, i)
		}
	}
	return missing, extra
}

func (c comparison) unmatchedInAnyOrder(want, got []row) (missing, extra []int) {
	// With both sides in the order of their floats, a partner is nearly always the first candidate.
	candidates := map[string][]int{}
	for _, i := range byFloats(got) {
		candidates[got[i].exact] = append(candidates[got[i].exact], i)
	}
	for _, i := range byFloats(want) {
		alike := candidates[want[i].exact]
		partner := slices.IndexFunc(alike, func(j int) bool { return c.matches(want[i], got[j]) })
		if partner < 0 {
			missing = append(missing, i)
			continue
		}
		copy(alike[1:], alike[:partner])
		candidates[want[i].exact] = alike[1:]
	}
	for _, left := range candidates {
		extra = append(extra, left...)
	}
	slices.Sort(missing)
	slices.Sort(extra)
	return missing, extra
}

func byFloats(rows []row) []int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return slices.Compare(rows[i].floats, rows[j].floats) })
	return order
}

package main

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// check compares the rows in a file with DuckDB's answer to q: as multisets, and row by row in the columns that
// the query orders by.
func (d *duckDB) check(ctx context.Context, q query, file string) error {
	written := "'" + escape(file) + "'"
	err := d.exec(ctx,
		"CREATE OR REPLACE TEMP TABLE want AS "+q.forDuckDB(),
		"CREATE OR REPLACE TEMP TABLE got AS FROM want LIMIT 0")
	if err != nil {
		return err
	}
	want, err := d.describe(ctx, "want")
	if err != nil {
		return err
	}
	got, err := d.describe(ctx, written)
	if err != nil {
		return err
	}
	if err := d.exec(ctx, "INSERT INTO got FROM "+written); err != nil {
		return err
	}

	var exact, inexact, equal []string
	for i, c := range want {
		name := `"` + strings.ReplaceAll(c.name, `"`, `""`) + `"`
		test := fmt.Sprintf("got.%s IS NOT DISTINCT FROM want.%[1]s", name)
		if c.typ == "DOUBLE" || c.typ == "FLOAT" {
			test += fmt.Sprintf(" OR abs(got.%s - want.%[1]s) <= %g + %g * abs(want.%[1]s)", name, lastDigit(got[i].typ), relativeError[c.typ])
			inexact = append(inexact, name)
		} else {
			exact = append(exact, name)
		}
		equal = append(equal, "("+test+")")
	}
	order := " ORDER BY " + strings.Join(append(exact, inexact...), ", ")
	if err := d.compare(ctx, "rows", order, equal); err != nil {
		return err
	}
	var ordered []string
	for _, i := range sortColumns(q.forDuckDB(), want) {
		ordered = append(ordered, equal[i])
	}
	if len(ordered) == 0 {
		return nil
	}
	return d.compare(ctx, "sort keys", "", ordered)
}

// relativeError allows for floating-point sums taken in another order.
var relativeError = map[string]float64{"DOUBLE": 1e-9, "FLOAT": 1e-6}

// lastDigit is the rounding error of a type: Spark divides decimals to a fixed scale, where DuckDB gives doubles.
func lastDigit(typ string) float64 {
	var precision, scale int
	if _, err := fmt.Sscanf(typ, "DECIMAL(%d,%d)", &precision, &scale); err != nil {
		return 1e-12
	}
	return math.Pow10(-scale)
}

// compare pairs the rows of got and want by position and requires the conditions of each pair.
func (d *duckDB) compare(ctx context.Context, what, order string, conditions []string) error {
	pairs := fmt.Sprintf(
		`(SELECT *, true AS "#" FROM got%s) got POSITIONAL JOIN (SELECT *, true AS "#" FROM want%[1]s) want
		 WHERE (got."#" AND want."#" AND %s) IS NOT TRUE`, order, strings.Join(conditions, " AND "))
	wrong, err := d.count(ctx, pairs)
	if err != nil || wrong == 0 {
		return err
	}
	var got, want string
	if err := d.db.QueryRowContext(ctx, "SELECT got::VARCHAR, want::VARCHAR FROM "+pairs+" LIMIT 1").Scan(&got, &want); err != nil {
		return err
	}
	return fmt.Errorf("%d %s differ from DuckDB's, the first:\n  got  %s\n  want %s", wrong, what, got, want)
}

var finalOrder = regexp.MustCompile(`(?is)\bORDER\s+BY\s+([^()]+)$`)

// sortColumns returns the positions of the query's leading sort keys, as far as they are columns of its result.
func sortColumns(text string, columns []column) []int {
	m := finalOrder.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	var positions []int
	for key := range strings.SplitSeq(m[1], ",") {
		words := strings.Fields(key)
		if len(words) > 1 && !slices.Contains([]string{"ASC", "DESC", "NULLS", "LIMIT"}, strings.ToUpper(words[1])) {
			break
		}
		i := slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(c.name, words[0]) })
		if ordinal, err := strconv.Atoi(words[0]); err == nil {
			i = ordinal - 1
		}
		if i < 0 {
			break
		}
		positions = append(positions, i)
	}
	return positions
}

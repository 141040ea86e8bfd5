package difftest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// An answer is what one engine made of a query. The exported fields are those that oracle.py sends.
type answer struct {
	Types []string
	// Rows are as spark-sql prints them.
	Rows []string
	// Message is empty unless the query failed. Not all of Spark's errors have a Condition.
	Condition, Message string
}

func failure(err error) answer {
	a := answer{Message: err.Error()}
	if named, ok := errors.AsType[*sqlerr.Error](err); ok {
		a.Condition, _, _ = strings.Cut(string(named.Condition), ".")
	}
	return a
}

func (a answer) failed() bool { return a.Message != "" }

// valueFaults are the errors that a value causes, which therefore depend on which rows reach an expression.
var valueFaults = []string{
	"ARITHMETIC_OVERFLOW", "BINARY_ARITHMETIC_OVERFLOW", "CANNOT_DECODE_URL", "CANNOT_PARSE_TIMESTAMP", "CAST_INVALID_INPUT", "CAST_OVERFLOW",
	"CONVERSION_INVALID_INPUT", "DATETIME_FIELD_OUT_OF_BOUNDS", "DATETIME_OVERFLOW", "DIVIDE_BY_ZERO", "DUPLICATED_MAP_KEY", "ILLEGAL_DAY_OF_WEEK",
	"INCONSISTENT_BEHAVIOR_CROSS_VERSION", "INTERVAL_ARITHMETIC_OVERFLOW", "INTERVAL_DIVIDED_BY_ZERO", "INVALID_ARRAY_INDEX",
	"INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "INVALID_FORMAT", "INVALID_FRACTION_OF_SECOND", "INVALID_INDEX_OF_ZERO", "INVALID_PARAMETER_VALUE", "INVALID_URL",
	"MALFORMED_CHARACTER_CODING", "NULL_MAP_KEY", "NUMERIC_OUT_OF_SUPPORTED_RANGE", "NUMERIC_VALUE_OUT_OF_RANGE", "REMAINDER_BY_ZERO",
}

func (a answer) failedOnValue() bool { return slices.Contains(valueFaults, a.Condition) }

// excused reports whether a query may fail so. Which rows reach an expression is up to the plan, so another plan may
// then succeed. Any arithmetic can overflow, but only a risky query has other calls that fail.
func (a answer) excused(q *query) bool {
	return a.failedOnValue() && (q.risky || strings.HasSuffix(a.Condition, "OVERFLOW") || a.Condition == "NUMERIC_VALUE_OUT_OF_RANGE")
}

func (a answer) String() string {
	if a.failed() {
		return fmt.Sprintf("error %s: %.400s", a.Condition, a.Message)
	}
	return fmt.Sprintf("%d rows of %v: %.200q", len(a.Rows), a.Types, a.Rows[:min(len(a.Rows), 8)])
}

// A row is split into what must be equal and what must be near.
type row struct {
	exact string
	near  []float64
}

func (r row) matches(other row) bool {
	return r.exact == other.exact && slices.EqualFunc(r.near, other.near, func(x, y float64) bool {
		return math.Abs(x-y) <= 1e-9*max(1, math.Abs(x))
	})
}

// split prepares the rows for comparison. Of 0.0 and -0.0, which are equal, a sort or a minimum may give either. Java
// replaces invalid UTF-8 when it prints.
func (a answer) split(q *query) []row {
	rows := make([]row, len(a.Rows))
	for i, line := range a.Rows {
		cells := strings.Split(strings.ToValidUTF8(strings.ReplaceAll(line, "\uFFFD", "\xff"), "\uFFFD"), "\t")
		for c, t := range a.Types {
			if t != "double" && t != "float" || len(cells) != len(a.Types) || cells[c] == "NULL" {
				continue
			}
			bits := map[string]int{"float": 32, "double": 64}[t]
			x, _ := strconv.ParseFloat(cells[c], bits) // Java 17 prints more digits than are needed.
			switch cells[c] = strconv.FormatFloat(x, 'g', -1, bits); {
			case q.items[c].class == "approx" && !math.IsNaN(x) && !math.IsInf(x, 0):
				rows[i].near, cells[c] = append(rows[i].near, x), "~"
			case x == 0 && !q.isProbe():
				cells[c] = "0"
			}
		}
		rows[i].exact = strings.Join(cells, "\t")
	}
	if q.orderBy == nil {
		slices.SortFunc(rows, func(x, y row) int { return cmp.Or(strings.Compare(x.exact, y.exact), slices.Compare(x.near, y.near)) })
	}
	return rows
}

// differ says how two results differ, if they do.
func differ(q *query, got, want answer) string {
	if !slices.Equal(got.Types, want.Types) {
		return "the types differ"
	}
	if len(got.Rows) != len(want.Rows) {
		return "the rows differ in number"
	}
	if slices.Equal(got.Rows, want.Rows) {
		return ""
	}
	rest := want.split(q)
	for _, r := range got.split(q) {
		at := 0
		for at < len(rest)-1 && rest[at].exact == r.exact && !r.matches(rest[at]) {
			at++
		}
		if !r.matches(rest[at]) {
			return fmt.Sprintf("a row differs: %.200q %v, not %.200q %v", r.exact, r.near, rest[0].exact, rest[0].near)
		}
		rest[at] = rest[0]
		rest = rest[1:]
	}
	return ""
}

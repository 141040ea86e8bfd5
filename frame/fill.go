package frame

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// FillNull replaces null and NaN with a value:
//
//	df.FillNull(0)                                       // in every numeric column
//	df.FillNull("2024-01-01", "since", "user.joined")    // in these, cast to the type of each
//	df.FillNull(map[string]any{"pay": 0, "dept": "none"}) // a value for each column
//
// A value that would lose digits in a column, as 0.5 in one of integers, is an error.
func (df *DataFrame) FillNull(value expr.ColumnOrValue, columns ...string) *DataFrame {
	s := df.step()
	if len(columns) > 0 {
		return s.fillNamed(df.plan, s.value(value), columns)
	}
	if t := reflect.TypeOf(value); t == nil || t.Kind() != reflect.Map || t.Key().Kind() != reflect.String {
		return s.fillSuitable(df.plan, s.value(value))
	}
	filled := s.frame(df.plan)
	for _, entry := range s.entries("FillNull", value) {
		filled = s.fillNamed(filled.plan, s.value(entry.value), []string{fmt.Sprint(entry.key)})
	}
	return filled
}

func (s *step) fillNamed(input logical.Plan, value expr.Expr, columns []string) *DataFrame {
	args := append([]expr.Expr{expr.Unaliased(value)}, s.names(columns)...)
	return s.macro("FillNull", input, args, func(call logical.MacroCall) (logical.Plan, error) {
		value := call.Args[0]
		valueType, err := call.TypeOf(value)
		if err != nil {
			return nil, err
		}
		return s.rewriteEach(call, call.Args[1:], func(old expr.Expr, t *columnar.Type) (expr.Expr, error) {
			filler := &expr.Cast{Input: value, To: t, Origin: s.origin}
			return s.call("if", s.isPresent(old, t), old, filler), checkFits(value, valueType, old.String(), t)
		})
	})
}

// fillSuitable fills the columns whose type is of the value's kind.
func (s *step) fillSuitable(input logical.Plan, value expr.Expr) *DataFrame {
	return s.macro("FillNull", input, []expr.Expr{expr.Unaliased(value)}, func(call logical.MacroCall) (logical.Plan, error) {
		value := call.Args[0]
		valueType, err := call.TypeOf(value)
		for _, column := range call.Schema {
			if err == nil {
				err = checkFits(value, valueType, column.Name, column.Type)
			}
		}
		return &logical.FillNull{Value: value, Input: call.Input}, err
	})
}

// isPresent tests that a value is neither null nor NaN.
func (s *step) isPresent(value expr.Expr, t *columnar.Type) expr.Expr {
	notNull := s.call("isnotnull", value)
	if !t.IsFloating() {
		return notNull
	}
	return s.call("and", notNull, s.call("not", s.call("isnan", value)))
}

// checkFits refuses a number that a cast to a column's type would round.
func checkFits(value expr.Expr, from *columnar.Type, column string, to *columnar.Type) error {
	if !from.IsNumeric() || !to.IsNumeric() || to.IsFloating() || fractionDigits(value, from) <= to.Scale {
		return nil
	}
	return sqlerr.New(sqlerr.DatatypeMismatch, "The value %s would lose digits in the column `%s`, whose type is %s. Cast one of them, or name other columns.", value, column, to)
}

// fractionDigits returns the most digits that a number can have after the point.
func fractionDigits(value expr.Expr, t *columnar.Type) int {
	constant, isConstant := value.(*expr.Literal)
	switch {
	case isConstant && constant.IsNull():
		return 0
	case !isConstant && t.IsFloating():
		return math.MaxInt
	case !isConstant:
		return t.Scale
	}
	text := display.Cast.Text(constant.Value, 0, temporal.UTC)
	if number, err := strconv.ParseFloat(text, 64); err == nil && t.IsFloating() {
		text = strconv.FormatFloat(number, 'f', -1, 64) // without an exponent
	}
	_, fraction, _ := strings.Cut(text, ".")
	return len(strings.TrimRight(fraction, "0"))
}

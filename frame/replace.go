package frame

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Replace swaps values for others, given as a map from the old to the new, in the named columns or in all of the old
// values' kind. A new value is cast to the column's type, and nil stands for null.
//
//	df.Replace(map[string]string{"UK": "GB", "USA": "US"}, "country")
//	df.Replace(map[int]any{-999: nil})
func (df *DataFrame) Replace(replacements any, columns ...string) *DataFrame {
	s := df.step()
	var olds, news []*expr.Literal
	for _, entry := range s.entries("Replace", replacements) {
		olds = append(olds, s.constant(entry.key))
		news = append(news, s.constant(entry.value))
	}
	return s.macro("Replace", df.plan, s.names(columns), func(call logical.MacroCall) (logical.Plan, error) {
		targets := slices.Clone(call.Args)
		for _, f := range call.Schema {
			if len(columns) == 0 && slices.ContainsFunc(olds, func(old *expr.Literal) bool { return isOfKind(old, f.Type) }) {
				targets = append(targets, s.exactly(f.Name))
			}
		}
		return s.rewriteEach(call, targets, func(value expr.Expr, t *columnar.Type) (_ expr.Expr, err error) {
			var branches []expr.Expr
			for i, old := range olds {
				if len(columns) > 0 || old.IsNull() || isOfKind(old, t) {
					branches = append(branches, s.call("<=>", value, old), &expr.Cast{Input: news[i], To: t, Origin: s.origin})
					err = cmp.Or(err, checkFits(news[i], news[i].Type(), value.String(), t))
				}
			}
			return s.choice(branches, value), err
		})
	})
}

func isOfKind(value *expr.Literal, t *columnar.Type) bool {
	return value.Type().Kind == t.Kind || value.Type().IsNumeric() && t.IsNumeric()
}

// choice is a CASE of conditions and values in turn, of which there may be none.
func (s *step) choice(branches []expr.Expr, otherwise expr.Expr) expr.Expr {
	if len(branches) == 0 {
		return otherwise
	}
	return s.call("when", append(slices.Clip(branches), otherwise)...)
}

func (s *step) constant(value any) *expr.Literal {
	constant, ok := s.value(value).(*expr.Literal)
	if !ok {
		s.refuse("%v is not a constant.", value)
		return expr.Null(columnar.Void)
	}
	return constant
}

type mapEntry struct{ key, value any }

// entries returns those of any Go map, in an order that is the same on every run.
func (s *step) entries(method string, goMap any) (entries []mapEntry) {
	m := reflect.ValueOf(goMap)
	if m.Kind() != reflect.Map {
		s.refuse("%s needs a map, not a %T.", method, goMap)
		return nil
	}
	for key, value := range m.Seq2() {
		entries = append(entries, mapEntry{key.Interface(), value.Interface()})
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return cmp.Compare(fmt.Sprint(a.key), fmt.Sprint(b.key)) })
	return entries
}

package translate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/sqlerr"
)

// takesUnit lists the functions whose first of three arguments is a keyword to Spark, and a string to Glint.
var takesUnit = map[string]bool{"timestampadd": true, "timestampdiff": true, "dateadd": true, "date_add": true, "datediff": true, "date_diff": true}

// function returns a function's name as SQL, unless it is one of the program's own.
func (t *Translator) function(name string, origin *sqlerr.Origin) string {
	if t.local.Catalog.Functions().Lookup(name) != builtin.Registry().Lookup(name) {
		t.refuse(origin, "The Go function `%s`", name)
	}
	return t.note(quote(name), origin)
}

// signature returns the name and the arguments with which Spark computes what Glint does, or refuses the call.
func (s scope) signature(e *expr.Invoke) (name string, args []expr.Expr) {
	call := *e
	if strings.EqualFold(e.Name, "mode") && len(e.Args) == 1 {
		call.Args = []expr.Expr{e.Args[0], expr.BoolLiteral(true)} // the smallest of equally frequent values
	}
	if e.Name == ":" {
		call.Name = "variant_get"
	}
	name = s.function(call.Name, e.Origin)
	s.checkCall(&call)
	return name, call.Args
}

func (s scope) call(e *expr.Invoke) string {
	name, given := s.signature(e)
	args := mapped(given, s.sql)
	if text := operator(e.Name, args); text != "" {
		return "(" + text + ")"
	}
	if takesUnit[e.Name] && len(args) == 3 {
		name, args[0] = e.Name, s.unit(e)
	}
	if e.Name == "struct" {
		name = e.Name // Only as a keyword does it take aliases.
	}
	text := name + "(" + when(e.Distinct, "DISTINCT ") + strings.Join(args, ", ") + ")"
	if len(e.WithinGroup) > 0 {
		text += " WITHIN GROUP (" + s.orderBy(e.WithinGroup) + ")"
	}
	if e.Filter != nil {
		text += " FILTER (WHERE " + s.sql(e.Filter) + ")"
	}
	if text += when(e.IgnoreNulls, " IGNORE NULLS"); e.Over != nil {
		text += " OVER (" + s.window(e.Over) + ")"
	}
	return text
}

var binaryOperators = strings.Fields("= == != <> <=> < <= > >= + - * / % & | ^ << >> >>>")

// operator spells a call that SQL has a syntax for, and otherwise returns "".
func operator(name string, args []string) string {
	switch n := len(args); {
	case n == 2 && slices.Contains(binaryOperators, name), n > 0 && (name == "and" || name == "or"):
		return strings.Join(args, " "+name+" ")
	case n == 1 && (name == "not" || name == "-" || name == "+" || name == "~"):
		return name + " " + args[0]
	case n > 1 && name == "in":
		return args[0] + " IN (" + strings.Join(args[1:], ", ") + ")"
	case n == 3 && name == "between":
		return args[0] + " BETWEEN " + args[1] + " AND " + args[2]
	case n > 1 && name == "when":
		words := []string{"CASE"}
		for ; len(args) > 1; args = args[2:] {
			words = append(words, "WHEN", args[0], "THEN", args[1])
		}
		if len(args) == 1 {
			words = append(words, "ELSE", args[0])
		}
		return strings.Join(words, " ") + " END"
	}
	return ""
}

func (s scope) unit(e *expr.Invoke) string {
	if unit, ok := e.Args[0].(*expr.Literal); ok && unit.Type().Kind == columnar.KindString && !unit.IsNull() {
		if text := unit.Value.Text(0); !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return text
		}
	}
	s.refuse(e.Origin, "`%s` with the unit %s, which is not a word such as 'DAY',", e.Name, e.Args[0])
	return ""
}

func (s scope) orderBy(keys []*expr.SortKey) string {
	return "ORDER BY " + strings.Join(mapped(keys, func(key *expr.SortKey) string {
		return s.sql(key.Input) + when(key.Descending, " DESC") + " NULLS " + when(key.NullsFirst, "FIRST") + when(!key.NullsFirst, "LAST")
	}), ", ")
}

func (s scope) window(w *expr.WindowSpec) string {
	text := when(len(w.PartitionBy) > 0, "PARTITION BY "+s.list(w.PartitionBy)) + when(len(w.OrderBy) > 0, " "+s.orderBy(w.OrderBy))
	if f := w.Frame; f != nil {
		text += when(f.Range, " RANGE") + when(!f.Range, " ROWS") + " BETWEEN " + s.bound(f.Start) + " AND " + s.bound(f.End)
	}
	return text
}

func (s scope) bound(b expr.Bound) string {
	kind := expr.Bound{Kind: b.Kind}.String()
	if b.Offset == nil {
		return kind
	}
	if n, ok := b.Offset.(*expr.Literal); ok && n.Type().IsInteger() {
		return s.asText(n.Value) + " " + kind // Spark counts rows in an int, whatever Go's type was.
	}
	return s.sql(b.Offset) + " " + kind
}

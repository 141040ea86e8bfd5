package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/internal/variant"
)

// spellings holds what resolving an expression showed about how to spell it: a
// name without its table, the columns of a star, the outer columns of a subquery,
// or the dot of a subscript that reads a field.
type spellings map[expr.Expr]string

// title returns the name that Spark gives to the column of an expression.
func (a *analyzer) title(e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Alias:
		return e.Name
	case *expr.Name:
		if text := a.spellings[e]; strings.HasSuffix(text, "()") {
			return text
		}
		return e.Parts[len(e.Parts)-1]
	case *expr.Cast:
		if name, ok := e.Input.(*expr.Name); ok && !strings.Contains(a.spell(name), ".") {
			return a.title(name)
		}
		if call, ok := e.Input.(*expr.Invoke); ok && call.Name == ":" {
			return a.title(call)
		}
	case *expr.Invoke:
		if field := lastField(e); field != "" {
			return field
		}
		if castFunctions[e.Name] && len(e.Args) == 1 {
			return a.title(e.Args[0])
		}
	}
	return a.spell(e)
}

// lastField returns the b of v:a.b[0], or nothing for any other call.
func lastField(call *expr.Invoke) (name string) {
	if call.Name != ":" || len(call.Args) != 2 {
		return ""
	}
	if text, ok := call.Args[1].(*expr.Literal); ok && text.Type().Kind == columnar.KindString {
		path, _ := variant.ParsePath(text.Value.Text(0)) // a bad path is reported when the query runs
		for _, step := range path {
			name = cmp.Or(step.Name, name)
		}
	}
	return name
}

var castFunctions = map[string]bool{
	"boolean": true, "tinyint": true, "smallint": true, "int": true, "bigint": true, "float": true, "double": true,
	"decimal": true, "string": true, "binary": true, "date": true, "time": true, "timestamp": true,
}

// spell writes an expression as Spark does in the names of columns.
func (a *analyzer) spell(e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Name, *expr.Star, *expr.Ordinal:
		return cmp.Or(a.spellings[e], e.String())
	case *expr.Attribute:
		return e.Name
	case *expr.Literal:
		if t := e.Type(); t.IsNumeric() || t.Kind == columnar.KindString {
			return display.Cast.Text(e.Value, 0, temporal.UTC)
		}
		return display.Literal(e.Value, 0, temporal.ZoneOf(a.Binder.Zone))
	case *expr.Alias:
		return a.spell(e.Input) + " AS " + e.Name
	case *expr.Cast:
		return (&expr.Cast{Input: verbatim(a.spell(e.Input)), To: e.To, Try: e.Try}).String()
	case *expr.SortKey:
		return e.WithChildren([]expr.Expr{verbatim(a.spell(e.Input))}).String()
	case *expr.Subscript:
		if a.spellings[e] == "." {
			return a.spell(e.Input) + "." + a.spell(e.Key)
		}
		return a.spell(e.Input) + "[" + a.spell(e.Key) + "]"
	case *expr.Lambda:
		return "lambdafunction(" + a.spellLambda(e) + strings.Repeat(", "+lambdaVariable, len(e.Params)) + ")"
	case *expr.Subquery:
		return a.spellSubquery(e)
	case *expr.With:
		return a.spellWith(e)
	case *expr.Subject:
		return cmp.Or(a.spellings[e], e.String())
	case *expr.Invoke:
		return a.spellCall(e) + a.spellClauses(e)
	default:
		return e.String()
	}
}

// spellWith writes the value out at each use, as Spark does, unless nesting has made it long.
func (a *analyzer) spellWith(with *expr.With) string {
	const longestRepeated = 1000
	value := a.spell(with.Value)
	if len(value) > longestRepeated {
		return "with(" + value + ", " + a.spell(with.Body) + ")"
	}
	for _, subject := range tree.Collect[*expr.Subject](with.Body) {
		a.spellings[subject] = value
	}
	return a.spell(with.Body)
}

func isOperator(call *expr.Invoke) bool { return !strings.ContainsFunc(call.Name, unicode.IsLetter) }

func verbatim(text string) expr.Expr { return &expr.Name{Parts: []string{text}} }

func (a *analyzer) spellEach(list []expr.Expr) []string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = a.spell(e)
	}
	return texts
}

func (a *analyzer) spellList(list []expr.Expr) string { return strings.Join(a.spellEach(list), ", ") }

const lambdaVariable = "namedlambdavariable()"

func (a *analyzer) spellLambda(lambda *expr.Lambda) string {
	for _, name := range tree.Collect[*expr.Name](lambda.Body) {
		if slices.ContainsFunc(lambda.Params, func(p *expr.Attribute) bool { return strings.EqualFold(p.Name, name.Parts[0]) }) {
			a.spellings[name] = strings.Join(append([]string{lambdaVariable}, name.Parts[1:]...), ".")
		}
	}
	return a.spell(lambda.Body)
}

func (a *analyzer) spellSubquery(q *expr.Subquery) string {
	outer := "(" + a.spellings[q] + ")"
	switch q.Kind {
	case expr.ScalarSubquery:
		return "scalarsubquery" + outer
	case expr.ExistsSubquery:
		return "exists" + outer
	default:
		if q.Comparison != "" {
			return "(" + a.spellList(q.Values) + " " + q.Comparison + " ANY (listquery" + outer + "))"
		}
		return "(" + a.spellList(q.Values) + " IN (listquery" + outer + "))"
	}
}

// callFormats spell, by name and number of arguments, the calls that Spark does
// not write as name(arguments).
var callFormats = map[string]string{
	"not/1": "(NOT %s)", "!=/2": "(NOT (%s = %s))", "negative/1": "(- %s)", "positive/1": "(+ %s)", "~/1": "~%s",
	"isnull/1": "(%s IS NULL)", "isnotnull/1": "(%s IS NOT NULL)", "div/2": "(%s div %s)", "if/3": "(IF(%s, %s, %s))",
	"like/2": "%s LIKE %s", "like/3": "%s LIKE %s ESCAPE '%s'", "extract/2": "extract(%s FROM %s)",
	"trim/2": "TRIM(BOTH %s FROM %s)", "ltrim/2": "TRIM(LEADING %s FROM %s)", "rtrim/2": "TRIM(TRAILING %s FROM %s)",
	"substr/2": "substr(%s, %s, 2147483647)", "substring/2": "substring(%s, %s, 2147483647)",
	"round/1": "round(%s, 0)", "bround/1": "bround(%s, 0)", "split/2": "split(%s, %s, -1)", "log/1": "LOG(E(), %s)",
	"locate/2": "locate(%s, %s, 1)", "position/2": "locate(%s, %s, 1)", "lpad/2": "lpad(%s, %s,  )", "rpad/2": "rpad(%s, %s,  )",
	"regexp_replace/3": "regexp_replace(%s, %s, %s, 1)", "regexp_extract/2": "regexp_extract(%s, %s, 1)", "replace/2": "replace(%s, %s, )",
	"sort_array/1": "sort_array(%s, true)", "percentile/2": "percentile(%s, %s, 1)", "listagg/1": "listagg(%s, NULL)",
	"percentile_approx/2": "percentile_approx(%s, %s, 10000)", "approx_percentile/2": "approx_percentile(%s, %s, 10000)",
	"array_agg/1": "collect_list(%s)", "months_between/2": "months_between(%s, %s, true)",
	"lag/1": "lag(%s, 1, NULL)", "lag/2": "lag(%s, %s, NULL)", "lead/1": "lead(%s, 1, NULL)", "lead/2": "lead(%s, %s, NULL)",
}

// capitalized are the functions that Spark writes in upper case.
var capitalized = strings.Fields(`rank dense_rank percent_rank rlike regexp regexp_like ceil floor sqrt cbrt exp expm1 log log10 log1p log2
	power sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh asinh acosh atanh hypot degrees radians signum pi e`)

func (a *analyzer) spellCall(call *expr.Invoke) string {
	args, name := a.spellEach(call.Args), call.Name
	if format, ok := callFormats[fmt.Sprint(name, "/", len(args))]; ok && !call.Distinct {
		pieces := strings.Split(format, "%s")
		for i, arg := range args {
			pieces[i] += arg
		}
		return strings.Join(pieces, "")
	}
	switch {
	case castFunctions[name] && len(args) == 1:
		return args[0]
	case name == "when":
		branches := make([]expr.Expr, len(args))
		for i, arg := range args {
			branches[i] = verbatim(arg)
		}
		return (&expr.Case{Args: branches}).String()
	case name == "and" || name == "or":
		return strings.Repeat("(", len(args)-1) + args[0] + " " + strings.ToUpper(name) + " " +
			strings.Join(args[1:], ") "+strings.ToUpper(name)+" ") + ")"
	case name == "in":
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	case len(args) == 2 && isOperator(call):
		return "(" + args[0] + " " + name + " " + args[1] + ")"
	case call.Distinct:
		return name + "(DISTINCT " + strings.Join(args, ", ") + ")"
	case slices.Contains(capitalized, name):
		name = strings.ToUpper(name)
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (a *analyzer) spellClauses(call *expr.Invoke) (text string) {
	if len(call.WithinGroup) > 0 {
		text += " WITHIN GROUP (ORDER BY " + a.spellList(expr.List(call.WithinGroup)) + ")"
	}
	if call.Filter != nil {
		text += " FILTER (WHERE " + a.spell(call.Filter) + ")"
	}
	if call.Over == nil {
		return text
	}
	spec := &expr.WindowSpec{Frame: cmp.Or(call.Over.Frame, defaultFrame(call.Over))}
	if call.Over.Frame == nil && len(call.Over.OrderBy) > 0 && len(call.Args) == 0 {
		spec.Frame.Range = false // ranks count rows
	}
	for _, key := range call.Over.PartitionBy {
		spec.PartitionBy = append(spec.PartitionBy, verbatim(a.spell(key)))
	}
	for _, key := range call.Over.OrderBy {
		spec.OrderBy = append(spec.OrderBy, key.WithChildren([]expr.Expr{verbatim(a.spell(key.Input))}).(*expr.SortKey))
	}
	return text + " OVER " + spec.String()
}

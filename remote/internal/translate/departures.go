package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/regex"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

// A departure says which calls of a function can have one result in Glint and another in Spark.
type departure struct {
	why string
	// inCall, unless nil, must hold for the arguments as they were written, and ofType for the type of some argument.
	inCall func(args []expr.Expr) bool
	ofType func(*columnar.Type) bool
}

var (
	signedZeros  = departure{why: "it takes 0.0 and -0.0 for two elements", ofType: contains((*columnar.Type).IsFloating)}
	emptyMatches = departure{why: "a pattern that matches no text can cut an emoji in two", inCall: unlessConstant(1, neverMatchesEmpty)}
	longDecimals = departure{why: "it rounds a decimal to 34 digits", ofType: func(t *columnar.Type) bool { return t.Precision > 34 }}
	xmlValues    = departure{why: "it does not read a number with an exponent, and drops the text after a CDATA section"}
	zoneNames    = departure{why: "the pattern letter z gives other names of zones", inCall: argument(1, writesZoneName)}
)

// departures has the functions by their main names.
var departures = map[string]departure{
	"rand": seeded(0), "randn": seeded(0), "uuid": seeded(0), "randstr": seeded(1), "shuffle": seeded(1), "uniform": seeded(2),

	"array_distinct": signedZeros, "array_union": signedZeros, "array_intersect": signedZeros, "array_except": signedZeros, "arrays_overlap": signedZeros,

	"regexp_replace": emptyMatches, "regexp_count": emptyMatches, "regexp_extract_all": emptyMatches,
	"split":        {why: emptyMatches.why, inCall: unlessConstant(1, func(pattern string) bool { return pattern == "" || neverMatchesEmpty(pattern) })},
	"regexp_instr": {why: "it counts an emoji as two characters"},
	"mask":         {why: "it replaces an emoji by two characters"},
	"luhn_check":   {why: "it also takes digits other than 0 to 9"},
	"sentences":    {why: "it finds words and sentences by other rules"},

	"abs": longDecimals, "negative": longDecimals,
	"asinh": {why: "it loses the digits of large negative numbers"},

	"date_format": zoneNames, "from_unixtime": zoneNames, "to_char": zoneNames,

	"approx_count_distinct": {why: "its estimates of a few hundred or thousand values are slightly different"},
	"mode": {why: "of equally frequent values it takes any, unless the second argument is true", inCall: func(args []expr.Expr) bool {
		return len(args) == 1 || unlessConstant(1, func(text string) bool { return text == "true" })(args)
	}},
	"levenshtein":   {why: "it takes a null threshold for 0", inCall: unlessConstant(2, isSmall)},
	"slice":         {why: "a huge length overflows", inCall: argument(2, func(text string) bool { return !isSmall(text) })},
	"pmod":          {why: "a large negative divisor overflows", inCall: unlessConstant(1, func(text string) bool { return !strings.HasPrefix(text, "-") || isSmall(text) })},
	"parse_url":     queryKeys,
	"try_parse_url": queryKeys,
	"format_string": {why: "it prints dates, times and nested values as it stores them", ofType: func(t *columnar.Type) bool {
		return !t.IsNumeric() && t.Kind != columnar.KindString && t.Kind != columnar.KindBoolean && t.Kind != columnar.KindVoid
	}},
	"from_xml": {why: "it loses what follows a value that does not fit"},
	"to_json":  {why: "it prints a map's keys as it stores them", ofType: contains(hasCodedKeys)},

	"xpath": xmlValues, "xpath_string": xmlValues, "xpath_boolean": xmlValues, "xpath_double": xmlValues,
	"xpath_float": xmlValues, "xpath_long": xmlValues, "xpath_int": xmlValues, "xpath_short": xmlValues,
}

var queryKeys = departure{
	why:    "it takes the key for a regular expression",
	inCall: unlessConstant(2, func(key string) bool { return key == regexp.QuoteMeta(key) }),
}

func seeded(position int) departure {
	return departure{why: "it draws other values from the same seed", inCall: func(args []expr.Expr) bool { return len(args) > position }}
}

// checkCall refuses a call that has a departure. If that depends on types, it is settled once they are known.
func (t *Translator) checkCall(call *expr.Invoke) {
	f := builtin.Registry().Lookup(call.Name)
	if call.Name == "-" && len(call.Args) == 1 {
		f = builtin.Registry().Lookup("negative")
	}
	if f == nil {
		return
	}
	rule, departs := departures[f.Name]
	d, what := difference{f.Name, rule.why}, "The call of `"+f.Name+"`"
	switch {
	case !departs || t.accepts(d) || rule.inCall != nil && !rule.inCall(call.Args):
	case rule.ofType == nil:
		t.differs(d, call.Origin, "%s", what)
	default:
		t.suspects = append(t.suspects, suspect{d, what, call.Origin, func(p logical.Plan) bool {
			return anyExpr(p, func(e expr.Expr) bool {
				typed, ok := e.(*expr.Call)
				return ok && builtin.Registry().Lookup(typed.Name) == f && slices.ContainsFunc(expr.Types(typed.Args), rule.ofType)
			})
		}})
	}
}

func anyExpr(plan logical.Plan, test func(expr.Expr) bool) (found bool) {
	eachNode(plan, func(p logical.Plan) {
		found = found || slices.ContainsFunc(logical.Exprs(p), func(e expr.Expr) bool { return tree.Exists(e, test) })
	})
	return found
}

// constant returns the text of an argument that is a constant other than null.
func constant(args []expr.Expr, position int) (string, bool) {
	if position < len(args) {
		if value, ok := args[position].(*expr.Literal); ok && !value.IsNull() {
			return display.Cast.Text(value.Value, 0, temporal.UTC), true
		}
	}
	return "", false
}

// argument holds if an argument is a constant that passes a test.
func argument(position int, test func(string) bool) func([]expr.Expr) bool {
	return func(args []expr.Expr) bool {
		text, ok := constant(args, position)
		return ok && test(text)
	}
}

// unlessConstant holds if an argument is given, and is not a constant that is safe.
func unlessConstant(position int, isSafe func(string) bool) func([]expr.Expr) bool {
	return func(args []expr.Expr) bool { return position < len(args) && !argument(position, isSafe)(args) }
}

// isSmall reports whether two numbers like this one add up within an int.
func isSmall(number string) bool {
	_, err := strconv.ParseInt(number, 10, 31)
	return err == nil
}

var zoneNamePattern = regexp.MustCompile(`^(?:[^']|'[^']*')*z`)

func writesZoneName(pattern string) bool { return zoneNamePattern.MatchString(pattern) }

// neverMatchesEmpty also holds for a pattern that only Spark reads.
func neverMatchesEmpty(pattern string) bool {
	const emoji = "😀"
	compiled, err := regex.Compile(pattern)
	if err != nil {
		return true
	}
	matcher := compiled.NewMatcher()
	for matcher.Reset(emoji + emoji); matcher.Next(); {
		if from, to := matcher.Span(0); from == len(emoji) && to == from {
			return false
		}
	}
	return true
}

// contains extends a test of a type to its parts.
func contains(test func(*columnar.Type) bool) func(*columnar.Type) bool {
	return func(t *columnar.Type) bool {
		return test(t) || t.Elem != nil && contains(test)(t.Elem) || slices.ContainsFunc(t.Fields.Types(), contains(test))
	}
}

func hasCodedKeys(t *columnar.Type) bool {
	return t.Kind == columnar.KindMap && !t.Key().IsNumeric() && t.Key().Kind != columnar.KindString && t.Key().Kind != columnar.KindBoolean
}

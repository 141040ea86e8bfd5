package frame

import (
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/sql"
)

// Format adds a file format, which readers, writers and SQL then know by its name.
func Format(name string, format formats.Format) Option {
	return extension(func(e *engine.Session) { e.Runtime.Formats.Add(name, format) })
}

// Store has the paths that start with scheme:// name the objects of a store.
func Store(scheme string, connect files.Connector) Option {
	return extension(func(e *engine.Session) { e.Runtime.Stores.Add(scheme, connect) })
}

// Catalog lets the setting glint.catalog.uri start with scheme://. The session then finds its tables in that catalog.
func Catalog(scheme string, open catalog.Opener) Option {
	return extension(func(e *engine.Session) { e.Runtime.Catalogs.Add(scheme, open) })
}

// extension makes an option of a change that cannot fail.
func extension(change func(*engine.Session)) Option {
	return Option(engine.NewOption(func(e *engine.Session) error {
		change(e)
		return nil
	}))
}

// Parser replaces the parser behind Session.SQL. It may hand what it does not know to sql.Parse.
func Parser(parse func(text string, options sql.Options) (logical.Plan, error)) Option {
	return extension(func(e *engine.Session) { e.Runtime.Parser = parse })
}

// ResolutionRule adds a rule that is given each node of a plan as it was written, parents first, also within views and
// subqueries. It returns the node or one to resolve in its place, which may contain the node. Unlike other rules it does
// not walk the tree itself.
func ResolutionRule(rule logical.Rule) Option {
	return extension(func(e *engine.Session) { e.Runtime.UnresolvedRules = append(e.Runtime.UnresolvedRules, rule) })
}

// AnalyzerRule adds a rule that runs on each resolved plan until it changes nothing. It may also refuse the plan.
func AnalyzerRule(rule logical.Rule) Option {
	return extension(func(e *engine.Session) { e.Runtime.ResolvedRules = append(e.Runtime.ResolvedRules, rule) })
}

// OptimizerRule adds a rule that runs among the optimizer's own, until none changes the plan.
func OptimizerRule(rule logical.Rule) Option {
	return extension(func(e *engine.Session) { e.Runtime.OptimizerRules = append(e.Runtime.OptimizerRules, rule) })
}

// PlannerStrategy adds a way to turn logical nodes into operators, which is tried before the built-in ones.
func PlannerStrategy(strategy physical.Strategy) Option {
	return extension(func(e *engine.Session) { e.Runtime.Strategies = append(e.Runtime.Strategies, strategy) })
}

// TraceRules has trace called each time a rule changes a plan.
func TraceRules(trace func(batch, rule string, before, after logical.Plan)) Option {
	return extension(func(e *engine.Session) { e.Runtime.Trace = trace })
}

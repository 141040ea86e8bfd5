package frame

import (
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/sql"
)

// extension makes an option of a change that cannot fail.
func extension(change func(*engine.Engine)) Option {
	return Option(engine.NewOption(func(e *engine.Engine) error {
		change(e)
		return nil
	}))
}

// Parser replaces the parser behind Session.SQL. It may hand what it does not know to sql.Parse.
func Parser(parse func(text string, options sql.Options) (logical.Plan, error)) Option {
	return extension(func(e *engine.Engine) { e.Parse = parse })
}

// ResolutionRule adds a rule that is given each node of a plan as it was written, parents first, also within views and
// subqueries. It returns the node or one to resolve in its place, which may contain the node. Unlike other rules it does
// not walk the tree itself.
func ResolutionRule(rule logical.Rule) Option {
	return extension(func(e *engine.Engine) { e.UnresolvedRules = append(e.UnresolvedRules, rule) })
}

// AnalyzerRule adds a rule that runs on each resolved plan until it changes nothing. It may also refuse the plan.
func AnalyzerRule(rule logical.Rule) Option {
	return extension(func(e *engine.Engine) { e.ResolvedRules = append(e.ResolvedRules, rule) })
}

// OptimizerRule adds a rule that runs among the optimizer's own, until none changes the plan.
func OptimizerRule(rule logical.Rule) Option {
	return extension(func(e *engine.Engine) { e.OptimizerRules = append(e.OptimizerRules, rule) })
}

// PlannerStrategy adds a way to turn logical nodes into operators, which is tried before the built-in ones.
func PlannerStrategy(strategy physical.Strategy) Option {
	return extension(func(e *engine.Engine) { e.Strategies = append(e.Strategies, strategy) })
}

// TraceRules has trace called each time a rule changes a plan.
func TraceRules(trace func(batch, rule string, before, after logical.Plan)) Option {
	return extension(func(e *engine.Engine) { e.Trace = trace })
}

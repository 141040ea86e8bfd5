package logical

import "github.com/glintdf/glint/sqlerr"

// A Rule rewrites a plan. It returns the same plan when it changes nothing.
type Rule struct {
	Name  string
	Apply func(Plan) (Plan, error)
}

// NewRule makes a rule of a rewrite that cannot fail.
func NewRule(name string, rewrite func(Plan) Plan) Rule {
	return Rule{name, func(p Plan) (Plan, error) { return rewrite(p), nil }}
}

// A Batch is rules that run in order, once or until none changes the plan.
type Batch struct {
	Name       string
	FixedPoint bool
	Rules      []Rule
}

// maxPasses is far more than converging rules need, so reaching it means that
// two rules undo each other.
const maxPasses = 100

// An Executor runs batches of rules.
type Executor struct {
	Batches []Batch
	// Trace, unless nil, is called each time a rule changes the plan.
	Trace func(batch, rule string, before, after Plan)
}

// Run returns the plan as rewritten by every batch.
func (x *Executor) Run(p Plan) (Plan, error) {
	for _, batch := range x.Batches {
		for pass := 1; ; pass++ {
			var lastChange string
			var err error
			if p, lastChange, err = x.pass(batch, p); err != nil {
				return nil, err
			}
			if lastChange == "" || !batch.FixedPoint {
				break
			}
			if pass == maxPasses {
				return nil, sqlerr.New(sqlerr.Internal, "In batch %q, %s still changes the plan after %d passes.", batch.Name, lastChange, pass)
			}
		}
	}
	return p, nil
}

// pass runs each rule once, and names the last that changed the plan.
func (x *Executor) pass(batch Batch, p Plan) (_ Plan, lastChange string, _ error) {
	for _, rule := range batch.Rules {
		next, err := rule.Apply(p)
		if err != nil {
			return nil, "", err
		}
		if next != p {
			if x.Trace != nil {
				x.Trace(batch.Name, rule.Name, p, next)
			}
			p, lastChange = next, "rule "+rule.Name
		}
	}
	return p, lastChange, nil
}

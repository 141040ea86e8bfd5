// Package physical turns an optimized logical plan into operators that run.
//
// The planner chooses each node's algorithm, compiles its expressions, and
// connects joins and top-k operators to the scans that can use what they learn.
// The operators are in the subpackages, on the runtime of package exec.
package physical

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/shared"
	"github.com/glintdf/glint/sqlerr"
)

// A Strategy plans the nodes that it knows, ahead of the built-in ones. It
// returns an operator that emits plan.Output(), or nil to decline. It may plan
// any other logical plan, such as a child, through planChild.
type Strategy func(plan logical.Plan, planChild func(logical.Plan) (exec.Node, error)) (exec.Node, error)

// Options are what planning depends on.
type Options struct {
	Settings   *config.Settings
	Estimator  logical.Estimator
	Binder     *function.Binder
	Strategies []Strategy
	// OnScan, unless nil, is told which operator reads each table.
	OnScan func(*logical.Scan, exec.Node)
}

// Plan returns the operators that emit plan.Output().
func Plan(plan logical.Plan, options Options) (exec.Node, error) {
	p := &planner{Options: options, stored: map[expr.ID]*shared.Rows{}}
	return p.whole(plan)
}

// A planner keeps its first error to itself; what it builds after one is never run.
type planner struct {
	Options
	stored map[expr.ID]*shared.Rows
	err    error
}

// planned is an operator with the columns that it emits.
type planned struct {
	node    exec.Node
	columns []*expr.Attribute
}

func (p *planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *planner) whole(plan logical.Plan) (exec.Node, error) {
	node := p.exactly(plan, requirements{})
	return node, p.err
}

// exactly plans a node so that it emits its output columns, in their order.
func (p *planner) exactly(plan logical.Plan, need requirements) exec.Node {
	return p.columnsOf(plan, expr.List(plan.Output()), need).node
}

// plan returns an operator that emits at least the required columns, in any order.
func (p *planner) plan(plan logical.Plan, need requirements) planned {
	for _, strategy := range p.Strategies {
		node, err := strategy(plan, p.whole)
		if p.fail(err); node != nil {
			return planned{node, plan.Output()}
		}
	}
	switch plan := plan.(type) {
	case *logical.Scan:
		return p.scan(plan, nil, need)
	case *logical.Values:
		return p.values(plan)
	case *logical.Filter:
		return p.filter(plan, need)
	case *logical.Project:
		return p.project(plan, need)
	case *logical.Expand:
		return p.expand(plan, need)
	case *logical.Generate:
		return p.generate(plan, need)
	case *logical.Limit:
		return p.limit(plan, need)
	case *logical.Union:
		return p.union(plan, need)
	case *logical.Aggregate:
		return p.aggregate(plan, need)
	case *logical.AsOfJoin:
		return p.asOfJoin(plan, need)
	case *logical.Join:
		return p.join(plan, need)
	case *logical.Sort:
		return p.sort(plan, need)
	case *logical.TopK:
		return p.topK(plan, need)
	case *logical.Window:
		return p.window(plan, need)
	case *logical.Repartition:
		return p.repartition(plan, nil, need)
	case *logical.Let:
		return p.let(plan, need)
	case *logical.Recursion:
		return p.recursion(plan)
	case *logical.Ref:
		return p.ref(plan)
	default:
		p.fail(sqlerr.New(sqlerr.Internal, "No strategy plans %s.", plan))
		return p.values(logical.Empty(plan.Output()))
	}
}

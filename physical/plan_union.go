package physical

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/shared"
	"github.com/glintdf/glint/physical/internal/union"
)

func (p *planner) union(plan *logical.Union, need requirements) planned {
	node := &union.Node{}
	for i, input := range plan.Inputs {
		below := need.into(plan, i)
		below.limit = need.limit
		node.Inputs = append(node.Inputs, p.exactly(input, below))
	}
	return planned{node, plan.Columns}
}

// store returns where the Refs to id will find their rows.
func (p *planner) store(id expr.ID) *shared.Rows {
	p.stored[id] = new(shared.Rows)
	return p.stored[id]
}

func (p *planner) let(plan *logical.Let, need requirements) planned {
	node := &shared.Let{Definition: p.exactly(plan.Definition, requirements{}), Stored: p.store(plan.ID), Label: plan.String}
	below := need.into(plan, 1)
	below.limit = need.limit
	body := p.plan(plan.Body, below)
	node.Body = body.node
	return planned{node, body.columns}
}

func (p *planner) recursion(plan *logical.Recursion) planned {
	node := &shared.Recursion{Stored: p.store(plan.ID), MaxRounds: plan.MaxRounds, Label: plan.String}
	node.Anchor, node.Step = p.exactly(plan.Anchor, requirements{}), p.exactly(plan.Step, requirements{})
	return planned{node, plan.Columns}
}

func (p *planner) ref(plan *logical.Ref) planned {
	return planned{&shared.Ref{
		Leaf: exec.Leaf{Columns: expr.Types(plan.Columns)}, Source: p.stored[plan.ID], Positions: plan.Positions, Label: plan.String,
	}, plan.Columns}
}

// Strategy adds an operator: a logical node, and a planner strategy that says how to run it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
)

// everyNth is the logical node. It keeps the first row and every nth after it.
type everyNth struct {
	n     int
	input logical.Plan
}

func (e *everyNth) Output() []*expr.Attribute                       { return e.input.Output() }
func (e *everyNth) Children() []logical.Plan                        { return []logical.Plan{e.input} }
func (e *everyNth) WithChildren(c []logical.Plan) logical.Plan      { return &everyNth{e.n, c[0]} }
func (e *everyNth) MapExprs(func(expr.Expr) expr.Expr) logical.Plan { return e }
func (e *everyNth) String() string                                  { return fmt.Sprint("EveryNth ", e.n) }

// planEveryNth is the strategy. It declines all other nodes.
func planEveryNth(plan logical.Plan, planChild func(logical.Plan) (exec.Node, error)) (exec.Node, error) {
	node, ok := plan.(*everyNth)
	if !ok {
		return nil, nil
	}
	input, err := planChild(node.input)
	return &stride{exec.Unary{Input: input}, node.n}, err
}

// stride is the operator. What changes during a run belongs in Run, not here.
type stride struct {
	exec.Unary
	n int
}

func (s *stride) String() string { return fmt.Sprint("Stride ", s.n) }

func (s *stride) Run(t *exec.Task, sink exec.Sink) error {
	next := 0 // InOrder shows one batch at a time, so this needs no lock.
	return t.InOrder(s.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		rows := []int32{}
		for ; next < batch.Len; next += s.n {
			rows = append(rows, int32(next))
		}
		next -= batch.Len
		return sink(w, batch.Select(w.Arena, rows))
	})
}

func main() {
	session, err := frame.NewSession(frame.PlannerStrategy(planEveryNth))
	if err != nil {
		log.Fatal(err)
	}
	numbers, err := session.Range(0, 20_000).Plan()
	if err != nil {
		log.Fatal(err)
	}
	if err := session.FromPlan(&everyNth{6000, numbers}).Filter("id > 0").Show(context.Background()); err != nil {
		log.Fatal(err)
	}
}

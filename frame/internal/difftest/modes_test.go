package difftest

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
)

var copies = flag.Int("copies", 1, "how many times the larger tables repeat their rows")

func TestModesAgree(t *testing.T) {
	search(t, &series{build: (*generator).statement, mostRows: math.MaxInt, copies: *copies}, 400, newPanel(t).judge)
}

// A panel has a runner for every mode.
type panel struct {
	plain  *runner
	others []*runner
}

func newPanel(t *testing.T, options ...frame.Option) *panel {
	p := &panel{plain: newRunner(t, plain)}
	for _, m := range modes {
		p.others = append(p.others, newRunner(t, m, options...))
	}
	return p
}

func (p *panel) judge(t trial, only string) verdict {
	want := p.plain.run(p.plain.frame(t.dataset, t.query, 0))
	if want.failed() && !want.excused(t.query) {
		return faulty("plain fails with "+want.Condition, "", want, answer{})
	}
	v := agreed(want)
	for i, r := range p.others {
		if !strings.HasPrefix(only, r.name) && only != "" {
			continue
		}
		switch got := r.run(r.frame(t.dataset, t.query, t.seed+i)); {
		case got.failed() && !got.excused(t.query):
			return faulty(r.name+" fails with "+got.Condition, "", got, want)
		case got.failed() && want.failed():
		case got.failed() || want.failed():
			v.outcome = "failed on a value that some modes skip"
		default:
			if difference := differ(t.query, got, want); difference != "" {
				return faulty(r.name, difference, got, want)
			}
		}
	}
	if v.outcome == withRows && (only == "" || only == "partition") {
		if partition := p.others[0].checkPartition(t); partition.fault != "" {
			return partition
		}
	}
	return v
}

// checkPartition checks that the rows where a query's condition is true, false and null make up its input.
func (r *runner) checkPartition(t trial) verdict {
	q := t.query
	if q.where == nil {
		return verdict{}
	}
	input := &query{from: q.from, limit: -1}
	for _, c := range q.from[0].columns[:min(len(q.from[0].columns), 2)] {
		input.items = append(input.items, item{c, "c"})
	}
	want, got := r.run(r.frame(t.dataset, input, 0)), answer{}
	for _, condition := range []*node{q.where, call("not", "bool", q.where), call("isnull", "bool", q.where)} {
		part := *input
		part.where = condition
		a := r.run(r.frame(t.dataset, &part, 0))
		if a.failedOnValue() || want.failedOnValue() {
			return verdict{}
		} else if a.failed() {
			return faulty("partition", printer{}.statement(&part), a, want)
		}
		got.Types, got.Rows = a.Types, slices.Concat(got.Rows, a.Rows)
	}
	if difference := differ(input, got, want); difference != "" {
		return faulty("partition", difference, got, want)
	}
	return verdict{}
}

// TestPlantedFaultsAreFound shows that the comparison can fail, and that a failure shrinks.
func TestPlantedFaultsAreFound(t *testing.T) {
	for name, plant := range map[string]func(logical.Plan) logical.Plan{
		"a left join taken for an inner one": func(p logical.Plan) logical.Plan {
			if join, ok := p.(*logical.Join); ok && join.Type == logical.LeftJoin {
				inner := *join
				inner.Type = logical.InnerJoin
				return &inner
			}
			return p
		},
		"nulls always sorted first": func(p logical.Plan) logical.Plan {
			if sort, ok := p.(*logical.Sort); ok && !sort.Keys[0].NullsFirst {
				changed, key := *sort, *sort.Keys[0]
				key.NullsFirst = true
				changed.Keys = append([]*expr.SortKey{&key}, sort.Keys[1:]...)
				return &changed
			}
			return p
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPanel(t, frame.AnalyzerRule(logical.NewRule(name, func(plan logical.Plan) logical.Plan { return logical.TransformUp(plan, plant) })))
			p.others = p.others[len(p.others)-1:]
			s := &series{build: (*generator).statement, mostRows: 20}
			fails := func(t trial) bool { return p.judge(t, p.others[0].name).fault != "" }
			for seed := range 300 {
				if found := s.trial(seed); fails(found) {
					if shrunk := s.shrink(found, 500, fails); len(shrunk.String()) > 700 || !fails(shrunk) {
						t.Errorf("shrank only to\n%s", shrunk)
					}
					return
				}
			}
			t.Error("no query found the fault")
		})
	}
}

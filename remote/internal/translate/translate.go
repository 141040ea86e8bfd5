// Package translate turns unresolved plans into the plans of Spark Connect.
//
// A plan node becomes the relation that Spark's own data frames use for the same call, and an expression becomes SQL
// with every name and constant quoted. A plan is translated twice. The first pass does not call the server, and finds most
// of what cannot run there or would answer differently. The files are then inspected, and only the second pass runs
// statements.
package translate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/client"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

const (
	// maxUpload is the most bytes of local rows in one plan. By default the server takes messages of 128 MiB.
	maxUpload = 120 << 20
	// maxNodes and maxDepth bound a plan with its repeated parts written out, as the protocol has it. By default the
	// server reads 1,024 levels of messages, and a node takes two.
	maxNodes = 100_000
	maxDepth = 500
)

// A Translator translates the plans of one action.
type Translator struct {
	ctx    context.Context
	local  *engine.Session
	server *client.Client
	views  *Views

	// dry marks the first pass, in which what only the server knows is left blank.
	dry     bool
	err     error // the first
	depth   int
	nodes   map[logical.Plan]*node
	ids     map[logical.Plan]*int64
	uploads map[logical.Plan]*pb.Local
	// readings are in the order in which they were met, and byPath has those that SQL names as format.`path`.
	readings []*reading
	byPath   map[[2]string]*logical.Read
	suspects []suspect
	// origins tells where the program used a column, function or table, by its quoted name in lower case.
	origins map[string]*sqlerr.Origin
}

// A node is a translated plan.
type node struct {
	*pb.Relation
	size, uploaded int
	// columns are asked of the server when first needed.
	columns []string
}

// New returns a translator for a session's engine, which has its settings and functions and reads its local rows.
func New(ctx context.Context, local *engine.Session, server *client.Client, views *Views) *Translator {
	return &Translator{
		ctx: ctx, local: local, server: server, views: views, byPath: map[[2]string]*logical.Read{},
		ids: map[logical.Plan]*int64{}, uploads: map[logical.Plan]*pb.Local{}, origins: map[string]*sqlerr.Origin{},
	}
}

// Relation translates a plan. It runs the statements whose results the plan reads.
func (t *Translator) Relation(plan logical.Plan) (*pb.Relation, error) {
	if t.pass(plan, true); t.err == nil {
		t.check(t.renewViews(plan))
	}
	return t.finish(plan)
}

// pass translates a plan once.
func (t *Translator) pass(plan logical.Plan, dry bool) *pb.Relation {
	t.dry, t.nodes, t.suspects = dry, map[logical.Plan]*node{}, nil
	return t.plan(plan)
}

// finish follows the first pass.
func (t *Translator) finish(plan logical.Plan) (*pb.Relation, error) {
	for i := 0; i < len(t.readings) && t.err == nil; i++ {
		t.readings[i].inspectOnce()
	}
	relation := t.pass(plan, false)
	t.settleSuspects(plan, relation)
	return relation, t.err
}

func (t *Translator) plan(p logical.Plan) *pb.Relation {
	if done := t.nodes[p]; done != nil {
		return done.Relation
	}
	n := &node{Relation: &pb.Relation{}, size: 1}
	if t.depth++; t.depth > maxDepth {
		t.refuse(nil, "A chain of more than %d steps", maxDepth)
	}
	defer func() { t.depth-- }()
	for _, child := range p.Children() {
		if t.err == nil {
			t.plan(child)
			n.size, n.uploaded = n.size+t.nodes[child].size, n.uploaded+t.nodes[child].uploaded
		}
	}
	if group, ok := p.(*logical.Group); ok && hasTotal(group) { // Its input is written out twice.
		n.size, n.uploaded = 2*n.size, 2*n.uploaded
	}
	if t.nodes[p] = n; t.err != nil {
		return n.Relation
	}
	n.Relation = t.relation(p)
	n.Common = &pb.Relation_Common{Id: t.id(p)}
	if n.uploaded += len(t.uploads[p].GetData()); n.uploaded > maxUpload {
		t.check(errTooLarge)
	}
	if n.size > maxNodes {
		t.refuse(nil, "A plan of more than %d steps, with its repeated parts written out,", maxNodes)
	}
	return n.Relation
}

var lastID atomic.Int64

// id returns the number by which columns refer to a plan. The server caches the analysis of a numbered relation, so
// each action takes new numbers, and with them sees the files as they are now.
func (t *Translator) id(p logical.Plan) *int64 {
	if t.ids[p] == nil {
		t.ids[p] = new(lastID.Add(1))
	}
	return t.ids[p]
}

// online reports whether the server may be called.
func (t *Translator) online() bool { return !t.dry && t.err == nil }

// countColumns returns how many columns of a node's inputs have a name.
func (t *Translator) countColumns(p logical.Plan, name string) (count int) {
	for _, input := range p.Children() {
		n := t.nodes[input]
		if n.columns == nil && t.online() {
			fields, err := t.server.Fields(t.ctx, n.Relation)
			t.check(err)
			for _, field := range fields {
				n.columns = append(n.columns, field.Name)
			}
		}
		for _, column := range n.columns {
			if strings.EqualFold(column, name) {
				count++
			}
		}
	}
	return count
}

func (t *Translator) check(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *Translator) refuse(origin *sqlerr.Origin, format string, args ...any) {
	t.check(sqlerr.At(origin, Refusal(fmt.Sprintf(format, args...))))
}

// Refusal returns the error for something that cannot run remotely.
func Refusal(what string) error { return sqlerr.New(client.Refused, "%s cannot run on Spark.", what) }

// note records where the program used a name.
func (t *Translator) note(quoted string, origin *sqlerr.Origin) string {
	if key := strings.ToLower(quoted); t.origins[key] == nil {
		t.origins[key] = origin
	}
	return quoted
}

var quotedName = regexp.MustCompile("`[^`]*`(?:\\.?`[^`]*`)*")

// Locate adds the program's line to an error of Spark's about a name that it could not find.
func (t *Translator) Locate(err error) error {
	for _, condition := range []error{sqlerr.UnresolvedColumn, sqlerr.UnresolvedRoutine, sqlerr.TableNotFound} {
		if errors.Is(err, condition) {
			return sqlerr.At(t.origins[strings.ToLower(quotedName.FindString(err.Error()))], err)
		}
	}
	return err
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

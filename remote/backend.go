package remote

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/client"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/remote/internal/translate"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// A backend is the engine.Backend of a remote session.
type backend struct {
	// local has the session's settings and functions, and reads the rows that are uploaded.
	local  *engine.Session
	server *client.Client
	views  translate.Views
	close  func() error

	settingsMu sync.Mutex
	sent       map[string]string // the settings that the server has

	cacheMu sync.Mutex
	toCache []logical.Plan // Cache does no I/O, so the next action tells the server.
}

func newBackend(local *engine.Session, server *client.Client) *backend {
	return &backend{
		local: local, server: server, sent: map[string]string{},
		close: sync.OnceValue(func() error { return errors.Join(local.Close(), server.Close()) }),
	}
}

func (b *backend) Close() error { return b.close() }

func (b *backend) ParseExpr(text string, call *sqlerr.Origin) (expr.Expr, error) {
	return translate.ParseExpr(b.local, text, call)
}

func (b *backend) ParseType(text string) (*columnar.Type, error) { return b.local.ParseType(text) }

func (b *backend) SQL(text string, options sql.Options) (logical.Plan, error) {
	return translate.SQL(b.local, text, options)
}

// act brings the server's settings up to date, and runs one action with its translator.
func (b *backend) act(ctx context.Context, action func(context.Context, *translate.Translator) error) error {
	return b.local.WhileOpen(ctx, func(ctx context.Context) (err error) {
		defer sqlerr.Recover(&err)
		if err := b.sendSettings(ctx); err != nil {
			return err
		}
		t := translate.New(ctx, b.local, b.server, &b.views)
		return t.Locate(action(ctx, t))
	})
}

func (b *backend) Prepare(ctx context.Context, plan logical.Plan) (engine.Prepared, error) {
	q := &query{backend: b, ctx: ctx}
	return q, b.act(ctx, func(ctx context.Context, t *translate.Translator) error {
		relation, err := t.Relation(plan)
		if err != nil {
			return err
		}
		b.sendCached(ctx)
		relation, fields, err := t.Named(plan, relation)
		if err != nil {
			return err
		}
		q.relation, q.settings = relation, b.local.Settings()
		if q.schema, err = client.ToSchema(fields); err != nil {
			return err
		}
		return b.sendSettings(ctx) // The plan may be a SET, whose error this is.
	})
}

func (b *backend) Execute(ctx context.Context, s logical.Statement) error {
	return b.act(ctx, func(ctx context.Context, t *translate.Translator) error {
		command, err := t.Table(s)
		if err != nil {
			return err
		}
		b.sendCached(ctx)
		return b.server.Run(ctx, command)
	})
}

func (b *backend) CreateView(ctx context.Context, name string, plan logical.Plan, replace bool) error {
	return b.act(ctx, func(_ context.Context, t *translate.Translator) error { return t.CreateView(name, plan, replace) })
}

func (b *backend) CachePlan(plan logical.Plan, _ *sqlerr.Origin) {
	b.cacheMu.Lock()
	defer b.cacheMu.Unlock()
	b.toCache = append(b.toCache, plan)
}

// sendCached has the server cache the plans that wait for it. One that fails is dropped, since its error belongs to
// the actions that use it.
func (b *backend) sendCached(ctx context.Context) {
	b.cacheMu.Lock()
	waiting := b.toCache
	b.toCache = nil
	b.cacheMu.Unlock()
	for _, plan := range waiting {
		relation, err := translate.New(ctx, b.local, b.server, &b.views).Relation(plan)
		if err == nil {
			_, err = b.server.Analyze(ctx, &pb.AnalyzeRequest{Persist: &pb.AnalyzeRequest_Storage{Relation: relation}})
		}
		if err != nil && ctx.Err() != nil {
			b.CachePlan(plan, nil)
		}
	}
}

func (b *backend) UncachePlan(plan logical.Plan) error {
	b.cacheMu.Lock()
	b.toCache = slices.DeleteFunc(b.toCache, func(p logical.Plan) bool { return p == plan })
	b.cacheMu.Unlock()
	return b.act(context.Background(), func(ctx context.Context, t *translate.Translator) error {
		relation, err := t.Relation(plan)
		if err == nil {
			_, err = b.server.Analyze(ctx, &pb.AnalyzeRequest{Unpersist: &pb.AnalyzeRequest_Storage{Relation: relation}})
		}
		return err
	})
}

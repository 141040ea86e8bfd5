package translate

import (
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
)

// Views is what a session knows of its temporary views. One that Spark makes from a relation keeps the files that it
// first saw, so it is renewed before each action that reads it.
type Views struct {
	mu     sync.Mutex // also held while the server's views change
	byName map[string]*view
}

type view struct {
	// plan is nil if the view is SQL, which Spark resolves anew, or if a name in it may now mean something else.
	plan logical.Plan
	// uses are the names that it mentions, in lower case.
	uses       []string
	isSQL      bool
	readsFiles bool
}

// mentions returns the names, in lower case, that may be those of views that a plan reads.
func mentions(plan logical.Plan) (names []string, readsFiles bool) {
	eachNode(plan, func(p logical.Plan) {
		switch p := p.(type) {
		case *logical.Read:
			readsFiles = readsFiles || p.Open == nil
		case *logical.Relation:
			names, readsFiles = append(names, strings.ToLower(p.Name[0])), readsFiles || namesFiles(p)
		case *text:
			for token := range lex.Tokens(when(p.parsed == nil, p.sql)) {
				if token.IsName() {
					names = append(names, strings.ToLower(token.Name()))
				}
			}
		}
	})
	return names, readsFiles
}

// define notes that a name has come to mean another view, or with nil none.
func (v *Views) define(name string, defined *view) {
	name = strings.ToLower(name)
	if v.byName == nil {
		v.byName = map[string]*view{}
	}
	if defined != nil {
		for _, used := range defined.uses {
			defined.readsFiles = defined.readsFiles || v.byName[used] != nil && v.byName[used].readsFiles
		}
	}
	old := v.byName[name]
	if v.byName[name] = defined; defined == nil {
		delete(v.byName, name)
	}
	if old != nil {
		v.pin(func(used string) bool { return used == name })
	}
}

// pin keeps the views that use a name whose meaning has changed from being made again.
func (v *Views) pin(changed func(name string) bool) {
	for _, other := range v.byName {
		if slices.ContainsFunc(other.uses, changed) {
			other.plan = nil
		}
	}
}

// CreateView makes a plan a temporary view.
func (t *Translator) CreateView(name string, plan logical.Plan, replace bool) error {
	relation, err := t.Relation(plan)
	if err != nil {
		return err
	}
	return t.createView(name, plan, relation, replace)
}

func (t *Translator) createView(name string, plan logical.Plan, relation *pb.Relation, replace bool) error {
	t.views.mu.Lock()
	defer t.views.mu.Unlock()
	if err := t.sendView(name, plan, relation, replace); err != nil {
		return err
	}
	uses, readsFiles := mentions(plan)
	t.views.define(name, &view{plan: plan, uses: uses, readsFiles: readsFiles})
	return nil
}

func (t *Translator) sendView(name string, plan logical.Plan, relation *pb.Relation, replace bool) error {
	relation, _, err := t.Named(plan, relation)
	if err != nil {
		return err
	}
	return t.server.Run(t.ctx, &pb.Command{CreateView: &pb.CreateView{Input: relation, Name: quote(name), Replace: replace}})
}

// runStatement runs SQL, and notes what it does to the views.
func (t *Translator) runStatement(x *text, relation *pb.Relation) (*pb.Relation, error) {
	change := changeOfViews(x)
	if change == nil {
		return t.server.Statement(t.ctx, relation)
	}
	t.views.mu.Lock()
	defer t.views.mu.Unlock()
	result, err := t.server.Statement(t.ctx, relation)
	if err == nil {
		change(t.views)
	}
	return result, err
}

// changeOfViews returns what a statement changes, or nil.
func changeOfViews(x *text) func(*Views) {
	uses, _ := mentions(x)
	switch s := x.statement().(type) {
	case *statement.CreateView:
		return func(v *Views) { v.define(s.Name, &view{uses: uses, isSQL: true}) }
	case *statement.Drop:
		return func(v *Views) { v.define(strings.Join(s.Table.Name, "."), nil) }
	}
	switch word := firstWord(x.sql); {
	case word == "USE" || word == "SET": // the current database or catalog
		return func(v *Views) { v.pin(func(string) bool { return true }) }
	case word == "ALTER" || x.parsed == nil && (word == "CREATE" || word == "DROP"): // perhaps any view that it mentions
		return func(v *Views) {
			for _, name := range uses {
				v.define(name, nil)
			}
		}
	}
	return nil
}

func firstWord(source string) string {
	for token := range lex.Tokens(source) {
		return token.Key
	}
	return ""
}

// renewViews has the views that a plan reads see their files as they are now.
func (t *Translator) renewViews(plan logical.Plan) error {
	t.views.mu.Lock()
	defer t.views.mu.Unlock()
	seen := map[string]bool{}
	var renew func(names []string) error
	renew = func(names []string) (err error) {
		for _, name := range names {
			v := t.views.byName[name]
			if v == nil || seen[name] {
				continue
			}
			seen[name] = true
			if v.plan != nil || v.isSQL {
				err = renew(v.uses)
			}
			if err == nil && v.readsFiles && !v.isSQL {
				err = New(t.ctx, t.local, t.server, t.views).renewView(name, v)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	names, _ := mentions(plan)
	return renew(names)
}

func (t *Translator) renewView(name string, v *view) error {
	if v.plan == nil {
		_, err := t.server.Statement(t.ctx, &pb.Relation{Sql: &pb.SQL{Text: "REFRESH TABLE " + quote(name)}})
		return err
	}
	t.pass(v.plan, true)
	relation, err := t.finish(v.plan)
	if err != nil {
		return err
	}
	return t.sendView(name, v.plan, relation, true)
}

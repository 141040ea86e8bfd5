package translate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/engine"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sql/lex"
	"github.com/glintdf/glint/sqlerr"
)

// A text is a plan in SQL, which Spark gets as it was written.
type text struct {
	sql     string
	options sql.Options
	// parsed is nil if Glint cannot read the text, which Spark still may.
	parsed logical.Plan

	mu     sync.Mutex
	result *pb.Relation // of a statement that has run
}

func (x *text) Output() []*expr.Attribute                       { return nil }
func (x *text) Children() []logical.Plan                        { return nil }
func (x *text) WithChildren([]logical.Plan) logical.Plan        { return x }
func (x *text) MapExprs(func(expr.Expr) expr.Expr) logical.Plan { return x }
func (x *text) String() string                                  { return "SQL " + x.sql }

func (x *text) statement() logical.Statement {
	if command, ok := x.parsed.(*logical.Command); ok {
		return command.Statement
	}
	return nil
}

// SQL returns the plan of a query or a statement. Those about settings stay with the session's engine, whose settings
// the server follows.
func SQL(local *engine.Engine, source string, options sql.Options) (logical.Plan, error) {
	x := &text{sql: source, options: options}
	if parsed, err := local.ParseSQL(source, options); err == nil {
		x.parsed = parsed
	} else if errors.Is(err, sqlerr.Condition("INVALID_SQL_ARG")) || errors.Is(err, sqlerr.Condition("UNBOUND_SQL_PARAMETER")) {
		return nil, err
	}
	switch s := x.statement().(type) {
	case *statement.Set, *statement.Reset, *statement.ShowSettings:
		return local.ResultOf(s), nil
	}
	return x, nil
}

func (t *Translator) text(x *text) *pb.Relation {
	t.checkCalls(x.sql)
	switch s := x.statement().(type) {
	case *statement.CreateView:
		if read, ok := s.Query.(*logical.Read); ok {
			return t.fileView(x, s, read)
		}
	case *statement.WriteDirectory:
		if !strings.EqualFold(s.Format, "parquet") {
			t.refuse(nil, "INSERT OVERWRITE DIRECTORY in the format %q, unlike DataFrame.Write,", s.Format)
		}
	}
	s := scope{t, x}
	source, files := t.withFilesNamed(x.sql)
	relation := &pb.Relation{Sql: &pb.SQL{Text: withMarkersNamed(source), Named: map[string]*pb.Expression{}}}
	for i, value := range x.options.Positional {
		relation.Sql.Named[markerName(i)] = s.parameter(value)
	}
	for name, value := range x.options.Named {
		relation.Sql.Named[name] = s.parameter(value)
	}
	if len(files) > 0 {
		relation = &pb.Relation{WithRelations: &pb.WithRelations{Root: relation, References: files}}
	}
	if x.parsed != nil && x.statement() == nil {
		return relation
	}
	if len(files) > 0 {
		t.refuse(nil, "A statement that reads CSV or JSON by its path, and not through a view,")
	}
	// In a relation, a statement would run at each analysis.
	return t.once(x, func() (*pb.Relation, error) { return t.server.Statement(t.ctx, relation) })
}

// once returns a statement's result, and runs it until it has once succeeded.
func (t *Translator) once(x *text, run func() (*pb.Relation, error)) *pb.Relation {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.result == nil && t.online() {
		result, err := run()
		if t.check(err); err == nil {
			x.result = result
		}
	}
	return &pb.Relation{Local: x.result.GetLocal(), Sql: x.result.GetSql()}
}

// fileView runs CREATE TEMP VIEW ... USING with Glint's options for the format.
func (t *Translator) fileView(x *text, view *statement.CreateView, read *logical.Read) *pb.Relation {
	input := t.plan(read)
	return t.once(x, func() (*pb.Relation, error) {
		return &pb.Relation{Local: &pb.Local{Schema: new(typeSQL(columnar.Struct()))}}, t.server.Run(t.ctx, View(view.Name, input, view.Replace))
	})
}

// View returns the command that makes a relation a temporary view.
func View(name string, input *pb.Relation, replace bool) *pb.Command {
	return &pb.Command{CreateView: &pb.CreateView{Input: input, Name: quote(name), Replace: replace}}
}

// checkCalls refuses SQL that calls a Go function.
func (t *Translator) checkCalls(source string) {
	var previous lex.Token
	for token := range lex.Tokens(source) {
		if token.Key == "(" && previous.IsName() {
			t.function(previous.Name(), sqlerr.InSQL(source, previous.Offset))
		}
		previous = token
	}
}

// withMarkersNamed gives each ? a name, since Spark 4.1.2 binds more than four of them out of order.
func withMarkersNamed(source string) string {
	var out strings.Builder
	copied, markers := 0, 0
	for token := range lex.Tokens(source) {
		if token.Key == "?" {
			out.WriteString(source[copied:token.Offset] + " :" + markerName(markers) + " ")
			copied, markers = token.Offset+1, markers+1
		}
	}
	return out.String() + source[copied:]
}

func markerName(i int) string { return fmt.Sprint("glint_marker_", i+1) }

// withFilesNamed replaces each csv.`path` and its kin, which Spark would read with its own defaults, by the name of a
// relation that reads it with Glint's.
func (t *Translator) withFilesNamed(source string) (changed string, files []*pb.Relation) {
	tokens, copied := slices.Collect(lex.Tokens(source)), 0
	var out strings.Builder
	for i := 1; i+2 < len(tokens); i++ {
		before, format, path := tokens[i-1].Key, tokens[i], tokens[i+2]
		if !slices.Contains([]string{"CSV", "TSV", "JSON", "ARROW"}, format.Key) || tokens[i+1].Key != "." || !path.IsName() {
			continue
		}
		if (before == "FROM" || before == "JOIN") && path.Kind != lex.Word || strings.ContainsAny(path.Name(), "/.") {
			read := &logical.Read{Format: format.Text, Paths: []string{path.Name()}, Origin: sqlerr.InSQL(source, format.Offset)}
			name := fmt.Sprintf("glint_file_%d", *t.id(read))
			files = append(files, &pb.Relation{Alias: &pb.Alias{Input: t.plan(read), Name: name}})
			out.WriteString(source[copied:format.Offset] + name)
			copied = path.Offset + len(path.Text)
		}
	}
	return out.String() + source[copied:], files
}

// A verbatim is an expression in SQL that has a subquery. Spark gets it as it was written.
type verbatim struct{ sql string }

func (v *verbatim) Type() *columnar.Type               { return nil }
func (v *verbatim) Children() []expr.Expr              { return nil }
func (v *verbatim) WithChildren([]expr.Expr) expr.Expr { return v }
func (v *verbatim) String() string                     { return v.sql }

// ParseExpr is the session's parser of expressions.
func ParseExpr(local *engine.Engine, source string, call *sqlerr.Origin) (expr.Expr, error) {
	parsed, err := local.ParseExpr(source, call)
	if err == nil && len(tree.Collect[*expr.Subquery](parsed)) > 0 {
		return &verbatim{source}, nil
	}
	return parsed, err
}

func (t *Translator) verbatim(v *verbatim) string {
	t.checkCalls(v.sql)
	if _, files := t.withFilesNamed(v.sql); len(files) > 0 {
		t.refuse(nil, "A subquery in an expression that reads CSV or JSON by its path, and not through a view,")
	}
	return v.sql + "\n" // It may end in a comment.
}

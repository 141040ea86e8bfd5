package translate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sql"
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

func (x *text) isQuery() bool { return x.parsed != nil && x.statement() == nil }

func (x *text) hasRun() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.result != nil
}

func (x *text) statement() logical.Statement {
	if command, ok := x.parsed.(*logical.Command); ok {
		return command.Statement
	}
	return nil
}

// SQL returns the plan of a query or a statement. Those about settings stay with the session's engine, whose settings
// the server follows.
func SQL(local *engine.Session, source string, options sql.Options) (logical.Plan, error) {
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
	if x.hasRun() {
		return t.once(x, nil)
	}
	if view, ok := x.statement().(*statement.CreateView); ok && !catalog.IsGlobal(view.Name) {
		if read, ok := view.Query.(*logical.Read); ok {
			return t.fileView(x, view, read)
		}
	}
	t.checkCalls(x.sql)
	source, files := t.withFilesNamed(x.sql)
	relation := &pb.Relation{Sql: scope{Translator: t, node: x}.withArguments(source, x.options)}
	if len(files) > 0 {
		relation = &pb.Relation{WithRelations: &pb.WithRelations{Root: relation, References: files}}
	}
	if x.isQuery() {
		t.checkParsed(x.parsed)
		return relation
	}
	if len(files) > 0 {
		t.refuse(nil, "A statement that names files by their path, and not through a view,")
	}
	if x.parsed == nil {
		t.checkUnparsed(x.sql)
	}
	// In a relation, a statement would run at each analysis.
	return t.once(x, func() (*pb.Relation, error) {
		if query := queryOf(x.statement()); query != nil {
			others := t.suspects
			t.suspects = nil
			t.checkParsed(query)
			t.settleSuspects(query, nil)
			t.suspects = others
		}
		t.checkStatement(x.statement(), nil)
		if !t.online() {
			return nil, t.err
		}
		return t.runStatement(x, relation)
	})
}

// checkUnparsed refuses an overwrite in SQL that only Spark reads, since what it would delete is not known.
func (t *Translator) checkUnparsed(source string) {
	var previous lex.Token
	for token := range lex.Tokens(source) {
		if previous.Key == "INSERT" && token.Key == "OVERWRITE" {
			t.differs(deletesFirst, sqlerr.InSQL(source, previous.Offset), "INSERT OVERWRITE")
		}
		previous = token
	}
}

// once returns a statement's result. Until the statement has once succeeded, each pass calls run.
func (t *Translator) once(x *text, run func() (*pb.Relation, error)) *pb.Relation {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.result == nil {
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
		if !t.online() {
			return nil, t.err
		}
		return &pb.Relation{Local: &pb.Local{Schema: new(typeSQL(columnar.Struct()))}}, t.createView(view.Name, read, input, view.Replace)
	})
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

// withArguments binds integers and strings by name, since Spark 4.1.2 binds more than four ? out of order. Other
// values take their markers' places as constants, since binding loses the types of nulls and refuses some nested values.
func (s scope) withArguments(source string, options sql.Options) *pb.SQL {
	var out strings.Builder
	bound, tokens, copied, positional := map[string]*pb.Expression{}, slices.Collect(lex.Tokens(source)), 0, options.Positional
	for i, token := range tokens {
		var value expr.Expr
		last, before := token, tokens[max(i-1, 0)]
		if token.Key == "?" && len(positional) > 0 {
			value, positional = positional[0], positional[1:]
		} else if endsField := before.IsName() && before.Offset+len(before.Text) == token.Offset; token.Key == ":" && i+1 < len(tokens) && tokens[i+1].IsName() && !endsField {
			value, last = options.Named[tokens[i+1].Name()], tokens[i+1]
		}
		if value == nil {
			continue
		}
		spelled := s.sql(value)
		if c, ok := value.(*expr.Literal); ok && (c.Type().IsInteger() || c.Type().Kind == columnar.KindString) && !strings.HasPrefix(spelled, "CAST(") {
			name := fmt.Sprint("glint_argument_", len(bound)+1)
			bound[name], spelled = fromSQL(spelled), ":"+name
		} else if _, ok := value.(*expr.Literal); !ok {
			spelled = "(" + spelled + ")"
		}
		out.WriteString(source[copied:token.Offset] + " " + spelled + " ")
		copied = last.Offset + len(last.Text)
	}
	return &pb.SQL{Text: out.String() + source[copied:], Named: bound}
}

// Package misc declares the functions about the session, the row's place, and errors.
package misc

import (
	"cmp"
	"os"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// Family holds the functions that fit no other.
var Family = function.Family{Name: "misc", Funcs: []*function.Func{
	{
		Name: "typeof", Params: []function.Param{function.Any("x")},
		Doc:     "The name of the argument's type.",
		Example: function.Example{SQL: "typeof(1.5)", Want: "decimal(2,1)"},
		Bind:    text(func(s *function.Site) string { return s.Args[0].Type().String() }),
	},
	{
		Name:    "current_catalog",
		Doc:     "The name of the catalog.",
		Example: function.Example{SQL: "current_catalog()", Want: "spark_catalog"},
		Bind:    text(func(*function.Site) string { return "spark_catalog" }),
	},
	{
		Name: "current_database", Aliases: []string{"current_schema"},
		Doc:     "The name of the current database.",
		Example: function.Example{SQL: "current_database()", Want: "default"},
		Bind:    text(func(s *function.Site) string { return s.CurrentDatabase() }),
	},
	{
		Name: "current_user", Aliases: []string{"session_user", "user"},
		Doc:     "The name of the user who runs the program, as its environment gives it.",
		Example: function.Example{SQL: "current_user()"},
		// Package os/user would link cgo.
		Bind: text(func(s *function.Site) string {
			return cmp.Or(s.CurrentUser(), os.Getenv("USER"), os.Getenv("USERNAME"), "unknown")
		}),
	},
	{
		Name:    "version",
		Doc:     "The version of Spark whose SQL Glint follows, and the word `glint` where Spark puts its revision.",
		Example: function.Example{SQL: "version()", Want: "4.1.2 glint"},
		Bind:    text(func(*function.Site) string { return "4.1.2 glint" }),
	},
	{
		Name:    "range",
		Params:  []function.Param{function.BigInt("start").Optional(), function.BigInt("end").Optional(), function.BigInt("step").Optional()},
		Doc:     "In FROM, a table with one column, id, that counts from start up to but not including end. One argument is the end.",
		Example: function.Example{SQL: "id FROM range(1, 6, 2)", Want: "1\n3\n5"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Fail("NOT_A_SCALAR_FUNCTION", "range is a table, so it belongs in FROM.")
		},
	},
	{
		Name:    "input_file_name",
		Doc:     "The URI of the file that the row was read from; empty if there is none.",
		Example: function.Example{SQL: "length(input_file_name())", Want: "0"},
		// Over a table of files, the analyzer replaces the call with a column.
		Bind: function.Returns(columnar.String, &kernel.Scalar{Volatile: true, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
			return c.TextResult().Vector()
		}}),
	},
	monotonicallyIncreasingID,
	sparkPartitionID,
	uuid,
	{
		Name: "raise_error", Params: []function.Param{function.String("message")},
		Doc:     "Fails the query with a message.",
		Example: function.Example{SQL: "if(1 < 2, 'fine', raise_error('out of order'))", Want: "fine"},
		Bind:    function.Returns(columnar.Void, &kernel.Scalar{Volatile: true, Nulls: kernel.SeeNulls, Run: raise}),
	},
	{
		Name: "assert_true", Params: []function.Param{function.Boolean("condition"), function.String("message").Optional()},
		Doc:     "Null if the condition is true; otherwise fails the query.",
		Example: function.Example{SQL: "assert_true(1 < 2)", Want: "NULL"},
		Bind: func(s *function.Site) expr.Expr {
			args := append(s.Args, expr.StringLiteral("'"+s.Args[0].String()+"' is not true!"))
			return s.Call("if", args[0], expr.Null(columnar.Void), s.Call("raise_error", args[1]))
		},
	},
}}

func text(of func(*function.Site) string) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr { return expr.StringLiteral(of(s)) }
}

func raise(c *kernel.Call) *columnar.Vector {
	message := "null"
	if !c.Args[0].IsNull(0) {
		message = c.Args[0].Text(0)
	}
	c.Fail(0, sqlerr.New("USER_RAISED_EXCEPTION", "%s", message))
	return columnar.Nulls(c.Arena, c.Type, c.Len)
}

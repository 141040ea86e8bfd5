package statement

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
)

// DeclareVariables is DECLARE VARIABLE.
type DeclareVariables struct {
	Names []string
	// Type is nil to take that of the default, and Default is nil for null.
	Type    *columnar.Type
	Default expr.Expr
	Replace bool
}

func (s *DeclareVariables) String() string { return "DeclareVariables " + strings.Join(s.Names, ", ") }

// SetVariables is SET VARIABLE, or EXECUTE IMMEDIATE with INTO. The variables take the one row of a query, or nulls if
// it has none.
type SetVariables struct {
	Names []string
	Query logical.Plan
}

func (s *SetVariables) String() string { return "SetVariables " + strings.Join(s.Names, ", ") }

// DropVariable is DROP TEMPORARY VARIABLE.
type DropVariable struct {
	Name     string
	IfExists bool
}

func (s *DropVariable) String() string { return "DropVariable " + s.Name }

// CreateFunction is CREATE FUNCTION, with a body in SQL.
type CreateFunction struct {
	Name      []string
	Temporary bool
	// Mode says what to do if the function exists.
	Mode    io.Mode
	Routine *logical.Routine
	// Text is the routine as it was written, from the parenthesis before its parameters.
	Text string
}

func (s *CreateFunction) String() string { return "CreateFunction " + strings.Join(s.Name, ".") }

// DropFunction is DROP FUNCTION.
type DropFunction struct {
	Name                []string
	Temporary, IfExists bool
}

func (s *DropFunction) String() string { return "DropFunction " + strings.Join(s.Name, ".") }

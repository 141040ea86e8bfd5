package statement

import "github.com/glintdf/glint/logical"

// AlterViewQuery is ALTER VIEW ... AS.
type AlterViewQuery struct {
	View *logical.Relation
	// Text is the query as it was written.
	Text  string
	Query logical.Plan
}

func (s *AlterViewQuery) String() string { return "AlterView " + s.View.String() }

// AlterViewProperties is ALTER VIEW ... SET or UNSET TBLPROPERTIES.
type AlterViewProperties struct {
	View  *logical.Relation
	Set   map[string]string
	Unset []string
}

func (s *AlterViewProperties) String() string { return "AlterView " + s.View.String() }

// RenameView is ALTER VIEW ... RENAME TO.
type RenameView struct{ View, To *logical.Relation }

func (s *RenameView) String() string { return "RenameView " + s.View.String() }

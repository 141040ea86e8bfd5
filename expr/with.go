package expr

// A With names a value that its body uses several times, as CASE x WHEN does x. The value is resolved only once.
type With struct {
	untyped
	Value Expr
	// Body has a Subject wherever it means the value.
	Body Expr
}

// Children implements Expr.
func (w *With) Children() []Expr { return []Expr{w.Value, w.Body} }

// WithChildren implements Expr.
func (w *With) WithChildren(c []Expr) Expr { return &With{Value: c[0], Body: c[1]} }
func (w *With) String() string             { return callText("with", w.Children()) }

// A Subject stands for the value of the innermost With around it.
type Subject struct {
	leaf
	untyped
}

// WithChildren implements Expr.
func (s *Subject) WithChildren([]Expr) Expr { return s }
func (s *Subject) String() string           { return "_" }

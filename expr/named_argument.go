package expr

// A NamedArgument is name => value among the arguments of an Invoke.
type NamedArgument struct {
	untyped
	Name  string
	Value Expr
}

// Children implements Expr.
func (n *NamedArgument) Children() []Expr { return []Expr{n.Value} }

// WithChildren implements Expr.
func (n *NamedArgument) WithChildren(c []Expr) Expr { return &NamedArgument{Name: n.Name, Value: c[0]} }
func (n *NamedArgument) String() string             { return n.Name + " => " + n.Value.String() }

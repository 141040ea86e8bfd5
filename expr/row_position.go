package expr

import "github.com/glintdf/glint/columnar"

// A RowPosition stands for a number that follows from where a row came from, and not from how the query runs. The
// analyzer replaces it with a column that it carries up from the sources.
type RowPosition struct {
	leaf
	Kind PositionKind
}

// A PositionKind says which number a RowPosition is.
type PositionKind uint8

// The kinds of RowPosition.
const (
	// RandomKey tells the row from all others. It is the row's position in its source, or a negative hash.
	RandomKey PositionKind = iota
	// OrderedID is unique, and grows with the order of the rows.
	OrderedID
	// FileNumber counts the source's files. It is 0 for rows that are not simply a source's.
	FileNumber
)

// RowBits are the low bits of a position in a source, which count within a file. The high bits count the files.
const RowBits = 40

// Type implements Expr.
func (p *RowPosition) Type() *columnar.Type { return columnar.BigInt }

// WithChildren implements Expr.
func (p *RowPosition) WithChildren([]Expr) Expr { return p }

func (p *RowPosition) String() string {
	return [...]string{"random_key()", "ordered_id()", "file_number()"}[p.Kind]
}

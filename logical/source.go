package logical

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
)

// A Scan reads a table.
type Scan struct {
	leaf
	Table io.Table
	// Name describes the table in plans.
	Name    string
	Columns []*expr.Attribute
	// Positions locate Columns in the table's schema. A column's type may lack
	// struct fields that the table's has.
	Positions []int
}

// Output implements Plan.
func (s *Scan) Output() []*expr.Attribute { return s.Columns }

// WithChildren implements Plan.
func (s *Scan) WithChildren([]Plan) Plan { return s }

// MapExprs implements Plan.
func (s *Scan) MapExprs(func(expr.Expr) expr.Expr) Plan { return s }

func (s *Scan) String() string { return "Scan " + s.Name + " [" + expr.Format(s.Columns) + "]" }

// NewScan reads every column of a table, under new IDs.
func NewScan(name string, table io.Table) *Scan {
	scan := &Scan{Table: table, Name: name, Columns: expr.NewAttributes(table.Schema())}
	for i := range scan.Columns {
		scan.Positions = append(scan.Positions, i)
	}
	return scan
}

// Values are rows held in the plan.
type Values struct {
	leaf
	Columns []*expr.Attribute
	// Rows has frozen columns and no selection.
	Rows *columnar.Batch
}

// Output implements Plan.
func (v *Values) Output() []*expr.Attribute { return v.Columns }

// WithChildren implements Plan.
func (v *Values) WithChildren([]Plan) Plan { return v }

// MapExprs implements Plan.
func (v *Values) MapExprs(func(expr.Expr) expr.Expr) Plan { return v }

func (v *Values) String() string {
	return fmt.Sprintf("Values %d rows [%s]", v.Rows.Len, expr.Format(v.Columns))
}

// OneRow returns the input of a SELECT without FROM.
func OneRow() *Values { return &Values{Rows: &columnar.Batch{Len: 1}} }

// Empty returns no rows of the given columns.
func Empty(columns []*expr.Attribute) *Values {
	return &Values{Columns: columns, Rows: columnar.NewBatchBuilder(expr.Types(columns)).Finish()}
}

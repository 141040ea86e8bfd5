package physical

import (
	"maps"

	"github.com/glintdf/glint/expr"
)

// requirements are what the operators above a node need of it.
type requirements struct {
	// columns are those that they read.
	columns expr.IDSet
	// filters tell which rows they will discard.
	filters []runtimeFilter
	// limit, if positive, is how many of the first rows they take.
	limit int64
}

// reading returns the requirements with the columns that some expressions read added.
func (r requirements) reading(list ...expr.Expr) requirements {
	columns := expr.References(list...)
	maps.Copy(columns, r.columns)
	r.columns = columns
	return r
}

// requiredOf returns the required ones among columns, and their places there.
func (r requirements) requiredOf(columns []*expr.Attribute) (required []*expr.Attribute, positions []int) {
	for i, column := range columns {
		if r.columns[column.ID] {
			required = append(required, column)
			positions = append(positions, i)
		}
	}
	return required, positions
}

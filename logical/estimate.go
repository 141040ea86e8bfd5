package logical

import "github.com/glintdf/glint/expr"

// An Estimator predicts the size of plans. The optimizer's cost model is one,
// and the physical planner is handed it.
type Estimator interface {
	// Rows returns the expected number of rows.
	Rows(p Plan) float64
	// RowsToHold is Rows with a margin for how wrong that may be, for a plan whose rows are to be kept in memory.
	RowsToHold(p Plan) float64
	// Bytes returns the expected size of the rows in memory.
	Bytes(p Plan) float64
	// Distinct returns the expected number of distinct values of e among them.
	Distinct(p Plan, e expr.Expr) float64
}

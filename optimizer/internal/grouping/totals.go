package grouping

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// GrandTotals computes aggregates over the window of all rows once, and sets them beside each row.
//
//	Window sum(x) OVER () t  =>  Let t: Join t (Aggregate [] sum(x) t)
func GrandTotals(w *logical.Window) logical.Plan {
	if !coversEveryRow(w) {
		return w
	}
	definition, _ := logical.Renew(w.Input)
	rows := rewrite.NewLet("rows", definition)
	totals := &logical.Aggregate{Input: rewrite.NewRef(rows)}
	columns := rewrite.Pairing(w.Input.Output(), totals.Input.Output())
	for _, item := range w.Items {
		f := expr.Unaliased(item).(*expr.Windowed).Func
		totals.Aggregates = append(totals.Aggregates, rewrite.As(columns.Apply(f), expr.Output(item)))
	}
	body := rewrite.Join(logical.InnerJoin, rewrite.Rename(w.Input.Output(), rewrite.NewRef(rows)), totals)
	return rewrite.Within([]*logical.Let{rows}, body)
}

func coversEveryRow(w *logical.Window) bool {
	for _, item := range w.Items {
		windowed := expr.Unaliased(item).(*expr.Windowed)
		f, isAggregate := windowed.Func.(*expr.Aggregate)
		if over := windowed.Over; !isAggregate || expr.IsVolatile(f) || len(over.PartitionBy) > 0 || len(over.OrderBy) > 0 ||
			over.Frame.Start.Kind != expr.UnboundedPreceding || over.Frame.End.Kind != expr.UnboundedFollowing {
			return false
		}
	}
	return true
}

package physical

import "github.com/glintdf/glint/expr"

// requirements are what the operators above a node need of it.
type requirements struct {
	// columns are those that they read.
	columns requiredColumns
	// filters tell which rows they will discard.
	filters []runtimeFilter
	// limit, if positive, is how many of the first rows they take.
	limit int64
}

// requiredColumns is a set that a node extends for its input without copying it or changing its own. All the sets
// along a path share one log, of which each is a prefix. What a sibling has added to the log does no harm, since the
// columns that it reads are not this node's.
type requiredColumns struct {
	// log has the place at which each column was added.
	log    map[expr.ID]int
	length int
}

func (c requiredColumns) has(column *expr.Attribute) bool {
	place, logged := c.log[column.ID]
	return logged && place < c.length
}

// reading returns the requirements with the columns that some expressions read added.
func (r requirements) reading(list ...expr.Expr) requirements {
	if r.columns.log == nil {
		r.columns.log = make(map[expr.ID]int, len(list))
	}
	log := r.columns.log
	add := func(id expr.ID) {
		if _, logged := log[id]; !logged {
			log[id] = len(log)
		}
	}
	for _, e := range list {
		if column, ok := e.(*expr.Attribute); ok {
			add(column.ID)
			continue
		}
		for id := range expr.References(e) {
			add(id)
		}
	}
	r.columns.length = len(log)
	return r
}

// readingOnly returns the requirements with no columns but those that some expressions read.
func (r requirements) readingOnly(list ...expr.Expr) requirements {
	r.columns = requiredColumns{}
	return r.reading(list...)
}

// requiredOf returns the required ones among columns, and their places there.
func (r requirements) requiredOf(columns []*expr.Attribute) (required []*expr.Attribute, positions []int) {
	required, positions = make([]*expr.Attribute, 0, len(columns)), make([]int, 0, len(columns))
	for i, column := range columns {
		if r.columns.has(column) {
			required = append(required, column)
			positions = append(positions, i)
		}
	}
	return required, positions
}

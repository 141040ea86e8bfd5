package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A rowIdentity is columns whose values tell each row of a plan from the others, however the plan is run.
//
//	source     the position: its file, and its place there
//	aggregate  the keys
//	join       the left row's identity, then the right row's
//	union      the branch, then the identity within it
//	generator  the row's identity, then the element's index
//	sort       the sort keys, then the row's identity
type rowIdentity struct {
	// keys are columns. Sorting by them gives the order of the rows, where those have one.
	keys []*expr.SortKey
	// isPosition says that the one key is a position in a source.
	isPosition bool
	// isSorted says that the keys include those of a sort.
	isSorted bool
	// branches, if positive, says that the first key numbers so many branches of a union.
	branches int64
}

func identityOf(columns ...*expr.Attribute) rowIdentity {
	var identity rowIdentity
	for _, column := range columns {
		identity.keys = append(identity.keys, expr.Ascending(column))
	}
	return identity
}

func positionIn(column *expr.Attribute) rowIdentity {
	identity := identityOf(column)
	identity.isPosition = true
	return identity
}

func (r rowIdentity) columns() []expr.Expr {
	columns := make([]expr.Expr, len(r.keys))
	for i, key := range r.keys {
		columns[i] = key.Input
	}
	return columns
}

func (r rowIdentity) then(next rowIdentity) rowIdentity {
	return rowIdentity{keys: slices.Concat(r.keys, next.keys), isSorted: r.isSorted}
}

// placesIn returns the places of the identity's columns in the output of p.
func (r rowIdentity) placesIn(p logical.Plan) []int {
	output := p.Output()
	places := make([]int, len(r.keys))
	for i, key := range r.keys {
		places[i] = slices.IndexFunc(output, func(column *expr.Attribute) bool { return expr.Equal(column, key.Input) })
	}
	return places
}

// readFrom returns the identity for a leaf that reads a stored plan, in which it lies at places. It adds to the leaf's
// columns and positions those that are missing.
func (r rowIdentity) readFrom(places []int, columns *[]*expr.Attribute, positions *[]int) rowIdentity {
	r.keys = slices.Clone(r.keys)
	for i, place := range places {
		at := slices.Index(*positions, place)
		if at < 0 {
			at = len(*positions)
			*columns = append(slices.Clip(*columns), expr.NewAttribute("identity", r.keys[i].Input.Type()))
			*positions = append(slices.Clip(*positions), place)
		}
		r.keys[i] = r.keys[i].WithChildren([]expr.Expr{(*columns)[at]}).(*expr.SortKey)
	}
	return r
}

// identify returns p with the columns of its identity among its own.
func (n *positioner) identify(p logical.Plan) (logical.Plan, rowIdentity) {
	identity, known := n.identities[p]
	if !known {
		p, identity = n.addIdentity(p)
		n.identities[p] = identity
	}
	return p, identity
}

// identifyAfter is identify with the columns of p first, in their order.
func (n *positioner) identifyAfter(p logical.Plan) (logical.Plan, rowIdentity) {
	return n.identify(&logical.Project{Items: expr.List(p.Output()), Input: p})
}

func (n *positioner) addIdentity(p logical.Plan) (logical.Plan, rowIdentity) {
	switch node := p.(type) {
	case *logical.Scan:
		return n.identifyScan(node)
	case *logical.Values:
		return identifyValues(node)
	case *logical.Ref:
		if shared := n.definitions[node.ID]; shared != nil {
			return n.identifyRef(node, shared)
		}
	case *logical.Let:
		body, identity := n.identify(node.Body)
		return node.WithChildren([]logical.Plan{n.definitions[node.ID].plan, body}), identity
	case *logical.Window:
		return n.identifyWindow(node)
	case *logical.Filter, *logical.Limit, *logical.Repartition:
		input, identity := n.identify(p.Children()[0])
		return p.WithChildren([]logical.Plan{input}), identity
	case *logical.Project:
		return n.identifyProject(node)
	case *logical.Sort:
		return n.identifySort(node)
	case *logical.Aggregate:
		return n.identifyByValues(node, expr.Outputs(node.Keys))
	case *logical.Generate:
		return n.identifyGenerate(node)
	case *logical.Expand:
		return n.identifyExpand(node)
	case *logical.Join:
		return n.identifyJoin(node)
	case *logical.AsOfJoin:
		left, identity := n.identify(node.Left)
		return node.WithChildren([]logical.Plan{left, node.Right}), identity
	case *logical.Union:
		return n.identifyUnion(node)
	}
	// Rows with the same values cannot be told apart, so it does not matter which of them is counted first.
	p, values := n.identifyByValues(p, p.Output())
	p, count := n.countRows(p, values.columns(), nil)
	return p, values.then(identityOf(count))
}

func (n *positioner) identifyScan(scan *logical.Scan) (logical.Plan, rowIdentity) {
	if kept := n.keptIdentities[scan]; kept != nil && kept.places != nil {
		extended := *scan
		identity := kept.identity.readFrom(kept.places, &extended.Columns, &extended.Positions)
		return &extended, identity
	}
	position := expr.NewAttribute("position", columnar.BigInt)
	return withPosition(scan, position), positionIn(position)
}

func identifyValues(values *logical.Values) (logical.Plan, rowIdentity) {
	numbers := make([]int64, values.Rows.Len)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	position := expr.NewAttribute("position", columnar.BigInt)
	rows := &columnar.Batch{Columns: append(slices.Clip(values.Rows.Columns), columnar.Of(nil, columnar.BigInt, numbers)), Len: len(numbers)}
	return &logical.Values{Columns: append(slices.Clip(values.Columns), position), Rows: rows}, positionIn(position)
}

func (n *positioner) identifyRef(ref *logical.Ref, shared *definition) (logical.Plan, rowIdentity) {
	identity, known := n.identities[shared.plan]
	if !known {
		shared.plan, identity = n.identifyAfter(shared.plan)
	}
	extended := *ref
	identity = identity.readFrom(identity.placesIn(shared.plan), &extended.Columns, &extended.Positions)
	return &extended, identity
}

func (n *positioner) identifyProject(project *logical.Project) (logical.Plan, rowIdentity) {
	input, identity := n.identify(project.Input)
	items, listed := slices.Clip(project.Items), expr.IDs(project.Output())
	for _, column := range identity.columns() {
		if id := column.(*expr.Attribute).ID; !listed[id] {
			listed[id] = true
			items = append(items, column)
		}
	}
	return &logical.Project{Items: items, Input: input}, identity
}

func (n *positioner) identifySort(sort *logical.Sort) (logical.Plan, rowIdentity) {
	input, identity := n.identify(sort.Input)
	sorted := rowIdentity{isSorted: true}
	var computed []expr.Expr
	for _, key := range sort.Keys {
		if _, isColumn := key.Input.(*expr.Attribute); !isColumn {
			alias := expr.NewAlias(key.Input, "key")
			computed = append(computed, alias)
			key = key.WithChildren([]expr.Expr{expr.Output(alias)}).(*expr.SortKey)
		}
		sorted.keys = append(sorted.keys, key)
	}
	if computed == nil {
		return sort.WithChildren([]logical.Plan{input}), sorted.then(identity)
	}
	if partitioned, ok := input.(*logical.Repartition); ok { // A sort within partitions must stay next to it.
		input = partitioned.WithChildren([]logical.Plan{extended(partitioned.Input, computed...)})
	} else {
		input = extended(input, computed...)
	}
	return &logical.Sort{Keys: sorted.keys, WithinPartitions: sort.WithinPartitions, Input: input}, sorted.then(identity)
}

// identifyWindow breaks the ties of row_number by identity. Otherwise the plan would choose which copies of a row
// are left by a filter on the number, and so by INTERSECT ALL and EXCEPT ALL.
func (n *positioner) identifyWindow(window *logical.Window) (logical.Plan, rowIdentity) {
	input, identity := n.identify(window.Input)
	items := make([]expr.Expr, len(window.Items))
	for i, item := range window.Items {
		windowed := *item.Children()[0].(*expr.Windowed)
		if call, ok := windowed.Func.(*expr.WindowFunc); !ok || call.Name != "row_number" {
			return window.WithChildren([]logical.Plan{input}), identity
		}
		over := *windowed.Over
		over.OrderBy, windowed.Over = slices.Concat(over.OrderBy, identity.keys), &over
		items[i] = item.WithChildren([]expr.Expr{&windowed})
	}
	return &logical.Window{Items: items, Input: input}, identity
}

// identifyByValues is for a plan whose rows differ in some columns. Without any, it has one row.
func (n *positioner) identifyByValues(p logical.Plan, columns []*expr.Attribute) (logical.Plan, rowIdentity) {
	if len(columns) == 0 {
		p, zero := withColumn(p, bigInt(0))
		return p, positionIn(zero)
	}
	columns = slices.Clone(columns)
	for i, column := range columns {
		if !column.DataType.IsOrderable() {
			p, columns[i] = withColumn(p, n.rowHash(column))
		}
	}
	return p, identityOf(columns...)
}

func withColumn(p logical.Plan, value expr.Expr) (logical.Plan, *expr.Attribute) {
	alias := expr.NewAlias(value, "identity")
	return extended(p, alias), expr.Output(alias)
}

func (n *positioner) identifyGenerate(generate *logical.Generate) (logical.Plan, rowIdentity) {
	input, identity := n.identify(generate.Input)
	generator, generated := *generate.Generator.(*expr.Generator), generate.Generated
	if !generator.Position {
		generator.Position = true
		generated = slices.Insert(slices.Clone(generated), 0, expr.NewAttribute("pos", columnar.Int))
		generator.Columns = expr.Schema(generated)
	}
	return &logical.Generate{Generator: &generator, Generated: generated, Input: input}, identity.then(identityOf(generated[0]))
}

func (n *positioner) identifyExpand(expand *logical.Expand) (logical.Plan, rowIdentity) {
	input, identity := n.identify(expand.Input)
	passed := identity.columns()
	identity.keys = slices.Clone(identity.keys)
	columns := slices.Clip(expand.Columns)
	for i, key := range identity.keys {
		column := expr.NewAttribute("identity", key.Input.Type())
		columns = append(columns, column)
		identity.keys[i] = key.WithChildren([]expr.Expr{column}).(*expr.SortKey)
	}
	index := expr.NewAttribute("projection", columnar.BigInt)
	identified := &logical.Expand{Columns: append(columns, index), Input: input}
	for i, projection := range expand.Projections {
		identified.Projections = append(identified.Projections, slices.Concat(projection, passed, []expr.Expr{bigInt(int64(i))}))
	}
	return identified, identity.then(identityOf(index))
}

func (n *positioner) identifyJoin(join *logical.Join) (logical.Plan, rowIdentity) {
	sides := join.Children()
	var identity rowIdentity
	switch join.Type {
	case logical.InnerJoin, logical.LeftJoin, logical.RightJoin:
		identity = n.identifyPairs(sides)
	case logical.FullJoin:
		// An identity may be all nulls, as the padding is.
		identity = n.identifyPairs(sides)
		var present *expr.Attribute
		sides[0], present = withColumn(sides[0], bigInt(0))
		identity = identity.then(identityOf(present))
	default:
		sides[0], identity = n.identify(join.Left)
	}
	return join.WithChildren(sides), identity
}

// identifyPairs identifies two sides in place, and returns the identity of their pairs.
func (n *positioner) identifyPairs(sides []logical.Plan) rowIdentity {
	var left, right rowIdentity
	sides[0], left = n.identify(sides[0])
	sides[1], right = n.identify(sides[1])
	return left.then(right)
}

// identifyUnion gives every input two columns: its branch, and one number for the identity within that.
func (n *positioner) identifyUnion(union *logical.Union) (logical.Plan, rowIdentity) {
	branch, row := expr.NewAttribute("branch", columnar.BigInt), expr.NewAttribute("identity", columnar.BigInt)
	identified := &logical.Union{Columns: append(slices.Clip(union.Columns), branch, row)}
	identity := identityOf(branch, row)
	for _, input := range union.Inputs {
		items := expr.List(input.Output())
		input, within := n.identify(input)
		branch := expr.Expr(bigInt(identity.branches))
		var row expr.Expr
		switch {
		case within.branches > 0:
			branch, row = n.call("+", branch, within.keys[0].Input), within.keys[1].Input
		case within.isPosition || within.isSorted:
			input, row = n.numbered(input, within)
		default:
			row = n.rowHash(within.columns()...)
		}
		identity.branches += max(within.branches, 1)
		items = append(items, expr.NewAlias(branch, "branch"), expr.NewAlias(row, "identity"))
		identified.Inputs = append(identified.Inputs, &logical.Project{Items: items, Input: input})
	}
	return identified, identity
}

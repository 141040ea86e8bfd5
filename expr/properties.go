package expr

import (
	"bytes"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/tree"
	"github.com/zeebo/xxh3"
)

// IsVolatile reports whether two evaluations of e on one row may differ.
func IsVolatile(e Expr) bool {
	return tree.Exists(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && call.Kernel.Volatile
	})
}

// CanFail reports whether evaluating e may end in an error.
func CanFail(e Expr) bool {
	return tree.Exists(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && !call.Kernel.Infallible && !call.Kernel.Try
	})
}

// NeedsGuard reports whether e fails on ordinary values, as a division or a cast
// of text does, and so must not see rows that a join would have dropped. Arithmetic
// that can only overflow is exempt: joins on keys such as week + 1 depend on it.
func NeedsGuard(e Expr) bool {
	return e != nil && tree.Exists(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && !call.Kernel.Infallible && !call.Kernel.Try && !onlyOverflows(call)
	})
}

func onlyOverflows(call *Call) bool {
	// The variant of these is their time zone.
	if call.Name == "add_interval" || call.Name == "add_calendar_interval" {
		return true
	}
	if call.Name == "cast" && call.Args[0].Type().Kind == columnar.KindDate && call.DataType.IsTimestamp() {
		return true
	}
	if call.Variant != "" {
		return false
	}
	switch call.Name {
	case "+", "-", "*", "negative", "abs", "round", "average_of", "date_add", "date_sub":
		return true
	case "/", "%", "div":
		divisor, constant := call.Args[1].(*Literal)
		return constant && columnar.Compare(divisor.Value, 0, columnar.New(nil, divisor.Type(), 1), 0) != 0
	case "cast":
		return call.Args[0].Type().IsNumeric() && call.DataType.IsNumeric()
	default:
		return false
	}
}

// IsFoldable reports whether a resolved expression can be computed without a row.
func IsFoldable(e Expr) bool {
	return !tree.Exists(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Literal, *Attribute, *Alias, *Lambda, *Junction, *Case, *FirstNonNull, *GetField:
			return false
		case *Call:
			return e.Kernel.Volatile
		default:
			return true
		}
	}) && len(References(e)) == 0
}

// Equal reports whether two resolved expressions always have the same value.
// Either may be nil. A volatile call equals only itself.
func Equal(a, b Expr) bool {
	return a == b || a != nil && b != nil && sameNode(a, b) && slices.EqualFunc(a.Children(), b.Children(), Equal)
}

// sameNode compares all but the children.
func sameNode(x, y Expr) bool {
	switch a := x.(type) {
	case *Attribute:
		b, ok := y.(*Attribute)
		return ok && a.ID == b.ID
	case *Literal:
		b, ok := y.(*Literal)
		return ok && a.Type().Equal(b.Type()) && identical(a.Value, b.Value)
	case *Alias:
		b, ok := y.(*Alias)
		return ok && a.ID == b.ID
	case *Call:
		b, ok := y.(*Call)
		return ok && a.Name == b.Name && a.Variant == b.Variant && a.DataType.Equal(b.DataType) &&
			a.Kernel.Try == b.Kernel.Try && !a.Kernel.Volatile
	case *Aggregate:
		b, ok := y.(*Aggregate)
		return ok && a.Name == b.Name && a.Variant == b.Variant && a.Distinct == b.Distinct && len(a.Args) == len(b.Args)
	case *RowPosition:
		b, ok := y.(*RowPosition)
		return ok && a.Kind == b.Kind
	case *GetField:
		b, ok := y.(*GetField)
		return ok && a.Index == b.Index
	case *Junction:
		b, ok := y.(*Junction)
		return ok && a.Or == b.Or
	case *Case:
		_, ok := y.(*Case)
		return ok
	case *FirstNonNull:
		_, ok := y.(*FirstNonNull)
		return ok
	case *Lambda:
		b, ok := y.(*Lambda)
		return ok && slices.EqualFunc(List(a.Params), List(b.Params), Equal)
	case *SortKey:
		b, ok := y.(*SortKey)
		return ok && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
	case *WindowFunc:
		b, ok := y.(*WindowFunc)
		return ok && a.Name == b.Name && a.IgnoreNulls == b.IgnoreNulls
	case *Windowed:
		b, ok := y.(*Windowed)
		return ok && Equal(a.Func, b.Func) && sameShape(a.Over, b.Over)
	case *Subquery:
		b, ok := y.(*Subquery)
		return ok && a.Kind == b.Kind && a.Plan == b.Plan
	default:
		return false
	}
}

func sameShape(a, b *WindowSpec) bool {
	return len(a.PartitionBy) == len(b.PartitionBy) && a.Frame.Range == b.Frame.Range &&
		a.Frame.Start.Kind == b.Frame.Start.Kind && a.Frame.End.Kind == b.Frame.End.Kind
}

// identical is stricter than Compare, which does not tell 0.0 from -0.0.
func identical(a, b *columnar.Vector) bool {
	if columnar.Compare(a, 0, b, 0) != 0 {
		return false
	}
	if a.Type.IsFloating() && !a.IsNull(0) {
		return bytes.Equal(a.Data, b.Data)
	}
	return !a.Type.IsNested() || literalText(a) == literalText(b)
}

// Fingerprint returns a number that is the same for expressions that are Equal.
func Fingerprint(e Expr) uint64 { return fingerprint(e, Fingerprint) }

func fingerprint(e Expr, ofChild func(Expr) uint64) uint64 {
	var h uint64
	switch e := e.(type) {
	case *Attribute:
		h = uint64(e.ID)
	case *Literal:
		h = columnar.Hash(nil, []*columnar.Vector{e.Value}, 1)[0]
	case *Call:
		h = xxh3.HashString(e.Name)
	case *Aggregate:
		h = xxh3.HashString(e.Name)
	case *GetField:
		h = uint64(e.Index)
	}
	for _, child := range e.Children() {
		h = columnar.HashWord(h) + ofChild(child)
	}
	return h
}

// An Index numbers distinct expressions in the order they were added. The zero
// value is empty.
type Index struct {
	Items  []Expr
	byHash map[uint64][]int
	// deep has the fingerprints of nested calls, so that asking about every node of a tree takes linear time.
	deep map[Expr]uint64
}

func (x *Index) fingerprint(e Expr) uint64 {
	children := e.Children()
	if !slices.ContainsFunc(children, func(child Expr) bool { return len(child.Children()) > 0 }) {
		return Fingerprint(e)
	}
	h, known := x.deep[e]
	if !known {
		if x.deep == nil {
			x.deep = map[Expr]uint64{}
		}
		h = fingerprint(e, x.fingerprint)
		x.deep[e] = h
	}
	return h
}

// Find returns the number of the item that equals e, or -1.
func (x *Index) Find(e Expr) int { return x.find(e, x.fingerprint(e)) }

// Add returns the number of e, adding it if no item equals it.
func (x *Index) Add(e Expr) int {
	h := x.fingerprint(e)
	if i := x.find(e, h); i >= 0 {
		return i
	}
	if x.byHash == nil {
		x.byHash = map[uint64][]int{}
	}
	x.byHash[h] = append(x.byHash[h], len(x.Items))
	x.Items = append(x.Items, e)
	return len(x.Items) - 1
}

func (x *Index) find(e Expr, h uint64) int {
	for _, i := range x.byHash[h] {
		if Equal(x.Items[i], e) {
			return i
		}
	}
	return -1
}

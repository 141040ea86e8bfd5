package jsoncodec

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// An Inferrer learns the shape of every record that it is shown.
type Inferrer struct {
	walker
	// checker, if malformed records are tolerated, keeps them from adding to the shape.
	checker *walker
	// Records counts them all, and Malformed those that were passed over.
	Records, Malformed int64
}

// NewInferrer returns an inferrer that has seen nothing.
func NewInferrer(syntax Syntax, layout Layout, tolerant bool) *Inferrer {
	in := &Inferrer{walker: newWalker(syntax, layout)}
	if in.learnsAll = true; tolerant {
		in.checker = new(newWalker(syntax, layout))
	}
	return in
}

// Observe takes in the records of data, whose spare capacity it may overwrite. The
// offset of data in its file decides the order of fields. Unless it is tolerant, it
// stops at a malformed record, and returns its fault and where it starts.
func (in *Inferrer) Observe(data []byte, offset int64) (fault *textcodec.Fault, start int) {
	in.Reset(data)
	in.place = offset
	if in.checker != nil {
		in.checker.text = in.text
	}
	for ; in.more(); in.Records++ {
		if start = in.pos; in.checker != nil {
			if in.checker.pos = start; !in.checker.record() {
				in.pos = in.checker.pos
				in.Malformed++
				continue
			}
		}
		if !in.record() {
			return new(in.faultIn(0)), start
		}
	}
	return nil, 0
}

// Regular reports whether each line has been one well-formed record, with no key twice.
func (in *Inferrer) Regular() bool {
	return in.oneLine && !in.unordered && !in.sharesLine && in.Malformed == 0
}

// A Shape sums up the values at one path of some records. The zero Shape has seen none.
type Shape struct {
	seen    kindSet
	digits  int
	name    string
	first   [3]int64 // the file, the offset and the index at which a member appeared
	members map[string]*Shape
	element *Shape
}

// Shape returns the shape of the records so far.
func (in *Inferrer) Shape() *Shape { return in.root.shape() }

func (n *node) shape() *Shape {
	s := &Shape{seen: n.seen, digits: n.digits, name: n.name, first: [3]int64{0, n.place, int64(n.index)}}
	if n.element != nil {
		s.element = n.element.shape()
	}
	if len(n.members) > 0 {
		s.members = make(map[string]*Shape, len(n.members))
	}
	for _, member := range n.members {
		s.members[member.name] = member.shape()
	}
	return s
}

func (s *Shape) member(name string) *Shape {
	if s.members == nil {
		s.members = map[string]*Shape{}
	}
	if s.members[name] == nil {
		s.members[name] = &Shape{name: name, first: [3]int64{math.MaxInt64}}
	}
	return s.members[name]
}

// Merge widens s to cover other, which is from the file with the given number.
func (s *Shape) Merge(other *Shape, file int) {
	s.seen, s.digits = s.seen|other.seen, max(s.digits, other.digits)
	if first := [3]int64{int64(file), other.first[1], other.first[2]}; slices.Compare(first[:], s.first[:]) < 0 {
		s.first = first
	}
	if other.element != nil {
		if s.element == nil {
			s.element = new(Shape)
		}
		s.element.Merge(other.element, file)
	}
	for name, member := range other.members {
		s.member(name).Merge(member, file)
	}
}

// Check refuses a shape that merging has taken past maxPaths.
func (s *Shape) Check() error {
	if s.paths() > maxPaths {
		return sqlerr.New(sqlerr.CannotInferSchema, "In the JSON files, %s.", tooManyPaths)
	}
	return nil
}

func (s *Shape) paths() (n int) {
	if s.element != nil {
		n = 1 + s.element.paths()
	}
	for _, member := range s.members {
		n += 1 + member.paths()
	}
	return n
}

// Schema returns the columns of records with this shape, in the order in which they first appear.
func (s *Shape) Schema(options Options) columnar.Schema {
	order := func(a, b *Shape) int { return slices.Compare(a.first[:], b.first[:]) }
	return typing{Options: options, order: order, keepsEmpty: true}.fields(s)
}

// InferText returns the type of one JSON value as schema_of_json does, with fields sorted by name.
func InferText(text string, options Options) (*columnar.Type, error) {
	s := newScanner(options.Syntax)
	s.learnsAll = true
	s.reset([]byte(text))
	if s.skipSpace(0) < len(text) && s.scan(0, wholeRecord) == failed {
		return nil, textcodec.Fault{Cause: s.fault}.Error(text)
	}
	rules := typing{Options: options, order: func(a, b *Shape) int { return cmp.Compare(a.name, b.name) }}
	switch t := rules.typeOf(s.root.shape()); {
	case t != nil:
		return t, nil
	case s.root.seen.has(textcodec.Array):
		return columnar.Array(columnar.Struct()), nil
	case s.root.seen.has(textcodec.Object):
		return columnar.Struct(), nil
	}
	return columnar.String, nil
}

// typing turns shapes into types.
type typing struct {
	Options
	order func(a, b *Shape) int
	// keepsEmpty makes a field that only ever holds {} a string. Spark drops it.
	keepsEmpty bool
}

func (r typing) fields(n *Shape) columnar.Schema {
	var fields columnar.Schema
	for _, member := range slices.SortedFunc(maps.Values(n.members), r.order) {
		if t := r.typeOf(member); t != nil {
			fields = append(fields, columnar.Field{Name: member.name, Type: t})
		}
	}
	return fields
}

// typeOf returns nil for a field that is to be dropped.
func (r typing) typeOf(n *Shape) *columnar.Type {
	const bigIntDigits = 20 // as Spark counts them
	var seen kindSet
	if n != nil {
		seen = n.seen &^ (1 << textcodec.Null)
	}
	switch {
	case seen == 0 && r.DropFieldIfAllNull:
		return nil
	case seen == 1<<textcodec.Object:
		if fields := r.fields(n); len(fields) > 0 {
			return columnar.Struct(fields...)
		}
		if !r.keepsEmpty || r.DropFieldIfAllNull {
			return nil
		}
	case seen == 1<<textcodec.Array:
		if element := r.typeOf(n.element); element != nil {
			return columnar.Array(element)
		}
		return nil
	case seen == 0 || r.PrimitivesAsString:
	case seen == 1<<textcodec.Boolean:
		return columnar.Boolean
	case seen == 1<<textcodec.Integer && n.digits == 0:
		return columnar.BigInt
	case seen == 1<<textcodec.Integer:
		if n.digits <= columnar.MaxPrecision {
			return columnar.Decimal(max(n.digits, bigIntDigits), 0)
		}
	case seen&^numberKinds == 0:
		return columnar.Double
	}
	return columnar.String
}

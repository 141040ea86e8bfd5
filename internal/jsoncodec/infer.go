package jsoncodec

import (
	"math"
	"slices"
	"unsafe"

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
	in.learnAll()
	if tolerant {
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
	return in.oneLine && !in.anyValue && !in.unordered && !in.sharesLine && in.Malformed == 0
}

// A Shape sums up the values at one path of some records. The zero Shape has seen none.
type Shape struct {
	seen            kindSet
	values, objects int64
	hasText         bool
	digits          textcodec.Digits

	name    string
	first   [3]int64 // the file, the offset and the index at which a member appeared
	members map[string]*Shape
	others  *Shape // the members that were too many to keep apart
	element *Shape
}

// Shape returns the shape of the records so far, as objects.
func (in *Inferrer) Shape() *Shape {
	s := in.root.shape()
	if !in.anyValue {
		return s
	}
	s.name = ValueColumn
	return &Shape{members: map[string]*Shape{s.name: s}}
}

func (n *node) shape() *Shape {
	if n == nil {
		return nil
	}
	s := &Shape{
		seen: n.seen, values: n.values, objects: n.objects, hasText: n.hasText, digits: n.digits,
		name: n.name, first: [3]int64{0, n.place, int64(n.index)}, others: n.others.shape(), element: n.element.shape(),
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

// Merge widens the shape of some records to cover others, which are from the file with the given number.
func (s *Shape) Merge(other *Shape, file int) {
	for name, member := range other.members {
		s.member(name).merge(member, file)
	}
}

func (s *Shape) merge(other *Shape, file int) {
	s.seen |= other.seen
	s.values += other.values
	s.objects += other.objects
	s.hasText = s.hasText || other.hasText
	s.digits.Merge(other.digits)
	if first := [3]int64{int64(file), other.first[1], other.first[2]}; slices.Compare(first[:], s.first[:]) < 0 {
		s.first = first
	}
	mergeInto(&s.element, other.element, file)
	mergeInto(&s.others, other.others, file)
	for name, member := range other.members {
		if len(s.members) >= mostKeys && s.members[name] == nil {
			mergeInto(&s.others, member, file)
		} else {
			s.member(name).merge(member, file)
		}
	}
}

// Size returns about how many bytes the shape holds.
func (s *Shape) Size() int64 {
	if s == nil {
		return 0
	}
	size := 2*int64(unsafe.Sizeof(*s)) + int64(len(s.name)) + s.element.Size() + s.others.Size()
	for _, member := range s.members {
		size += member.Size()
	}
	return size
}

// mergeInto is merge for shapes that may be nil.
func mergeInto(s **Shape, other *Shape, file int) {
	if other == nil {
		return
	}
	if *s == nil {
		*s = new(Shape)
	}
	(*s).merge(other, file)
}

// CheckWidth refuses a schema that merging has taken past maxPaths.
func CheckWidth(schema columnar.Schema) error {
	if paths(schema) > maxPaths {
		return sqlerr.New(sqlerr.CannotInferSchema, "In the JSON files, %s.", tooManyPaths)
	}
	return nil
}

func paths(fields columnar.Schema) int {
	n := len(fields)
	for _, field := range fields {
		n += paths(field.Type.Children())
	}
	return n
}

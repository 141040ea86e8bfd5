// Package schema maps between Parquet's schemas and Glint's types.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
)

// maxDepth is how deeply Parquet's groups may nest. An array or map takes two.
const maxDepth = 500

// A Node is a column, or a part of one, with the levels that describe it.
type Node struct {
	Name string
	// Type is that of the leaves and groups as they are stored, and Meaning that of the column's values.
	// They differ where several leaves make up one value.
	Type, Meaning *columnar.Type
	// Required says that the file admits no null here.
	Required bool
	// Children are a struct's fields, or the one element of an array or map.
	Children []*Node
	// Leaf is nil if the type is nested.
	Leaf *Leaf
	Levels

	composite *composite // nil unless the node is a group that holds one value
}

// Levels relate a node to the levels stored with each entry of a leaf below it.
type Levels struct {
	// Repetition counts the lists around the node. An entry with a higher
	// repetition level continues the node's previous value.
	Repetition int32
	// Present is the definition level from which the innermost of those lists has
	// an element, so that the node has a value, be it null.
	Present int32
	// Defined is the definition level from which the value is not null.
	Defined int32
}

// element returns the levels inside a list that has levels l.
func (l Levels) element() Levels { return Levels{l.Repetition + 1, l.Defined + 1, l.Defined + 1} }

// Child returns the field with exactly this name, or nil.
func (n *Node) Child(name string) *Node {
	if i := n.Type.Fields.Index(name); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// Leaves appends the leaves at or under n, in the file's order.
func (n *Node) Leaves(leaves []*Node) []*Node {
	if n.Leaf != nil {
		return append(leaves, n)
	}
	for _, child := range n.Children {
		leaves = child.Leaves(leaves)
	}
	return leaves
}

// An element is an entry of the footer's flattened schema, with its children.
type element struct {
	*format.SchemaElement
	children []*element
}

func (e *element) is(repetition format.FieldRepetitionType) bool {
	return e.RepetitionType.V == repetition
}

func (e *element) converted(c deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == c
}

func annotated[T format.LogicalTypeValue](e *element) bool {
	_, ok := e.LogicalType.Value.(T)
	return ok
}

type parser struct {
	rest   []format.SchemaElement
	leaves int
	path   []string
	origin origin
}

// Parse returns the struct that a file's rows are. Where a column can be read as several types, the stated schema,
// which may be nil, chooses.
func Parse(elements []format.SchemaElement, properties []format.KeyValue, stated columnar.Schema) (*Node, error) {
	p := parser{rest: elements, origin: originOf(properties)}
	top, err := p.unflatten(0)
	if err != nil {
		return nil, err
	}
	hints := p.origin.schemas
	if stated != nil {
		hints.stated = columnar.Struct(stated...)
	}
	root, err := p.structOf(top, Levels{}, hints.field)
	if err != nil {
		return nil, err
	}
	root.findMeaning()
	return root, nil
}

func (p *parser) unflatten(depth int) (*element, error) {
	switch {
	case len(p.rest) == 0:
		return nil, errors.New("the schema is incomplete")
	case depth > maxDepth:
		return nil, fmt.Errorf("the schema nests deeper than the limit of %d", maxDepth)
	}
	e := &element{SchemaElement: &p.rest[0]}
	p.rest = p.rest[1:]
	for range e.NumChildren.V {
		child, err := p.unflatten(depth + 1)
		if err != nil {
			return nil, err
		}
		e.children = append(e.children, child)
	}
	return e, nil
}

// enter adds an element to the current path, until the result is called.
func (p *parser) enter(e *element) (leave func()) {
	p.path = append(p.path, e.Name)
	return func() { p.path = p.path[:len(p.path)-1] }
}

// field converts a member of a group. One that repeats is a list of itself.
func (p *parser) field(e *element, levels Levels, hint hint) (*Node, error) {
	if e.is(format.Repeated) {
		item, err := p.value(e, levels.element(), hint.element())
		return listOf(e.Name, columnar.KindArray, levels, item), err
	}
	if !e.is(format.Optional) {
		return p.value(e, levels, hint)
	}
	levels.Defined++
	node, err := p.value(e, levels, hint)
	if err == nil {
		node.Required = false
	}
	return node, err
}

// value converts an element whose repetition is already counted in levels. The node is required.
func (p *parser) value(e *element, levels Levels, hint hint) (*Node, error) {
	defer p.enter(e)()
	if len(e.children) == 0 {
		leaf, err := newLeaf(e, hint, p.origin)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", strings.Join(p.path, "."), err)
		}
		leaf.Index, leaf.Path = p.leaves, slices.Clone(p.path)
		p.leaves++
		return &Node{Name: e.Name, Type: leaf.Type, Required: true, Leaf: leaf, Levels: levels}, nil
	}
	if inner := e.children[0]; len(e.children) == 1 && inner.is(format.Repeated) {
		isMap := annotated[*format.MapType](e) || e.converted(deprecated.Map) || e.converted(deprecated.MapKeyValue)
		switch {
		case isMap && len(inner.children) == 2:
			return p.mapOf(e, levels, hint)
		case isMap || annotated[*format.ListType](e) || e.converted(deprecated.List):
			return p.arrayOf(e, levels, hint)
		}
	}
	node, err := p.structOf(e, levels, hint.field)
	if err == nil {
		node.composite = compositeOf(e, node, hint)
	}
	return node, err
}

func (p *parser) structOf(e *element, levels Levels, hintOf func(member *element, position int) hint) (*Node, error) {
	node := &Node{Name: e.Name, Type: columnar.Struct(), Required: true, Levels: levels}
	for i, member := range e.children {
		child, err := p.field(member, levels, hintOf(member, i))
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
		node.Type.Fields = append(node.Type.Fields, columnar.Field{Name: child.Name, Type: child.Type, ID: member.FieldID})
	}
	return node, nil
}

// arrayOf follows the format's rules for lists of the older, two-level layouts.
func (p *parser) arrayOf(e *element, levels Levels, hint hint) (*Node, error) {
	inner, convert := e.children[0], p.value
	if len(inner.children) == 1 && !inner.children[0].is(format.Repeated) &&
		inner.Name != "array" && inner.Name != e.Name+"_tuple" {
		defer p.enter(inner)()
		inner, convert = inner.children[0], p.field
	}
	item, err := convert(inner, levels.element(), hint.element())
	if err != nil {
		return nil, err
	}
	list := listOf(e.Name, columnar.KindArray, levels, item)
	list.Type.ElemID = inner.FieldID
	return list, nil
}

func (p *parser) mapOf(e *element, levels Levels, hint hint) (*Node, error) {
	defer p.enter(e.children[0])()
	entry, err := p.structOf(e.children[0], levels.element(), hint.keyOrValue)
	if err != nil {
		return nil, err
	}
	entry.Type.Fields[0].Name, entry.Type.Fields[1].Name = "key", "value"
	return listOf(e.Name, columnar.KindMap, levels, entry), nil
}

// listOf returns nil for a nil item, which comes with an error.
func listOf(name string, kind columnar.Kind, levels Levels, item *Node) *Node {
	if item == nil {
		return nil
	}
	return &Node{Name: name, Type: &columnar.Type{Kind: kind, Elem: item.Type}, Required: true, Children: []*Node{item}, Levels: levels}
}

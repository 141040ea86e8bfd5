package xmlcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// CanRead reports whether XML has a form for values of a type.
func CanRead(t *columnar.Type) bool {
	return !t.Contains(func(t *columnar.Type) bool {
		switch t.Kind {
		case columnar.KindArray:
			return t.Elem.Kind == columnar.KindArray
		case columnar.KindMap:
			return t.Key().Kind != columnar.KindString || t.Elem.Fields[1].Type.Kind == columnar.KindArray
		default:
			return t.Kind == columnar.KindVariant
		}
	})
}

// A Decoder reads one record from each string. It serves one goroutine.
type Decoder struct {
	options   Options
	typ       *columnar.Type
	tolerance textcodec.Tolerance
	faults    []textcodec.Fault
}

// NewDecoder returns a decoder of structs of type t, which must pass [CanRead].
func NewDecoder(t *columnar.Type, options Options, tolerance textcodec.Tolerance) *Decoder {
	return &Decoder{options: options, typ: t, tolerance: tolerance}
}

// Decode returns a struct for each string, in the arena. A null gives null.
func (d *Decoder) Decode(a *columnar.Arena, texts *columnar.Vector) (*columnar.Vector, error) {
	return textcodec.DecodeStrings(a, texts, d.typ, d.decode)
}

func (d *Decoder) decode(a *columnar.Arena, texts *columnar.Vector, _ []byte, records []textcodec.Cell) (*columnar.Vector, error) {
	d.faults = d.faults[:0]
	roots := make([]*node, len(records))
	for row := range roots {
		if texts.IsNull(row) {
			continue
		}
		root, err := d.options.parse(texts.Text(row), row)
		if err != nil {
			d.faults = append(d.faults, textcodec.Fault{Row: row, Cause: err.Error()})
		}
		roots[row] = root
	}
	fields := d.fields(a, d.typ, roots)
	if len(d.faults) > 0 && d.tolerance.Mode == textcodec.FailFast {
		return nil, d.faults[0].Error(texts.Text(d.faults[0].Row))
	}
	if i := d.tolerance.CorruptIndex(d.typ.Fields); i >= 0 {
		fields[i] = textcodec.CorruptRecords(a, len(roots), d.faults, texts.Text)
	}
	return columnar.NewStruct(a, d.typ, len(roots), fields).Masked(a, texts.Valid), nil
}

// values returns the value of each node, and null for nil.
func (d *Decoder) values(a *columnar.Arena, t *columnar.Type, nodes []*node) *columnar.Vector {
	present := a.AllValid(len(nodes))
	for i, n := range nodes {
		if n == nil {
			present.Clear(i)
		}
	}
	var values *columnar.Vector
	switch t.Kind {
	case columnar.KindStruct:
		values = columnar.NewStruct(a, t, len(nodes), d.fields(a, t, nodes))
	case columnar.KindMap:
		values = d.maps(a, t, nodes)
	default:
		values, _ = d.scalars(a, t, nodes)
	}
	return values.Masked(a, present)
}

func (d *Decoder) fields(a *columnar.Arena, t *columnar.Type, parents []*node) []*columnar.Vector {
	fields := a.Vectors(len(t.Fields))
	for i, field := range t.Fields {
		children, offsets := childrenOf(parents, func(child *node) bool { return child.name == field.Name })
		if field.Type.Kind == columnar.KindArray {
			fields[i] = d.arrays(a, field.Type, children, offsets)
			continue
		}
		last := make([]*node, len(parents))
		for parent := range parents {
			if offsets[parent] < offsets[parent+1] {
				last[parent] = children[offsets[parent+1]-1]
			}
		}
		fields[i] = d.values(a, field.Type, last)
	}
	return fields
}

// childrenOf returns the wanted children of all the parents, and where those of each begin.
func childrenOf(parents []*node, wanted func(*node) bool) (children []*node, offsets []int32) {
	offsets = make([]int32, len(parents)+1)
	for i, parent := range parents {
		if parent != nil {
			for _, child := range parent.children {
				if wanted(child) {
					children = append(children, child)
				}
			}
		}
		offsets[i+1] = int32(len(children))
	}
	return children, offsets
}

// arrays leaves out the elements that do not fit their type. An array without elements is null.
func (d *Decoder) arrays(a *columnar.Arena, t *columnar.Type, nodes []*node, offsets []int32) *columnar.Vector {
	var elements *columnar.Vector
	unfit := map[int32]bool{}
	if t.Elem.IsNested() {
		elements = d.values(a, t.Elem, nodes)
	} else {
		elements, unfit = d.scalars(a, t.Elem, nodes)
	}
	out := columnar.NewBuilder(t)
	for i := range len(offsets) - 1 {
		kept := 0
		for e := offsets[i]; e < offsets[i+1]; e++ {
			if !unfit[e] {
				out.Child(0).AppendRow(elements, int(e))
				kept++
			}
		}
		if kept == 0 {
			out.AppendNull()
		} else {
			out.EndRow()
		}
	}
	return out.Vector(a)
}

// maps keeps the last of the children that have one name.
func (d *Decoder) maps(a *columnar.Arena, t *columnar.Type, parents []*node) *columnar.Vector {
	var entries []*node
	offsets := make([]int32, len(parents)+1)
	for i, parent := range parents {
		if parent != nil {
			entries = appendDistinct(entries, parent.children)
		}
		offsets[i+1] = int32(len(entries))
	}
	keys := columnar.NewTextWriter(a, t.Key(), len(entries))
	for i, entry := range entries {
		keys.Set(i, entry.name)
	}
	pairs := []*columnar.Vector{keys.Vector(), d.values(a, t.Elem.Fields[1].Type, entries)}
	return columnar.NewList(a, t, offsets, columnar.NewStruct(a, t.Elem, len(entries), pairs))
}

func appendDistinct(entries, children []*node) []*node {
	places := map[string]int{}
	for _, child := range children {
		if place, seen := places[child.name]; seen {
			entries[place] = child
		} else {
			places[child.name] = len(entries)
			entries = append(entries, child)
		}
	}
	return entries
}

// scalars also returns the places of the nodes that are null for not being values of the type.
func (d *Decoder) scalars(a *columnar.Arena, t *columnar.Type, nodes []*node) (*columnar.Vector, map[int32]bool) {
	values, rejected := d.options.ConvertTexts(a, t, textsOf(nodes))
	unfit := map[int32]bool{}
	for _, i := range rejected {
		unfit[i] = true
		d.faults = append(d.faults, textcodec.Fault{Row: nodes[i].row, Cause: textcodec.NotA(nodes[i].name, []byte(nodes[i].text), t)})
	}
	return values, unfit
}

// textsOf gives nil an empty text.
func textsOf(nodes []*node) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		if n != nil {
			texts[i] = n.text
		}
	}
	return texts
}

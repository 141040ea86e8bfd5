package xmlcodec

import (
	"maps"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// Infer returns the struct that a record stands for, with its fields in the order of their names.
func Infer(record string, options Options) (*columnar.Type, error) {
	root, err := options.parse(record, 0)
	if err != nil {
		return nil, textcodec.Fault{Cause: err.Error()}.Error(record)
	}
	return options.structOf([]*node{root}), nil
}

func (o *Options) structOf(parents []*node) *columnar.Type {
	byName, repeats := map[string][]*node{}, map[string]bool{}
	for _, parent := range parents {
		seen := map[string]bool{}
		for _, child := range parent.children {
			byName[child.name] = append(byName[child.name], child)
			repeats[child.name] = repeats[child.name] || seen[child.name]
			seen[child.name] = true
		}
	}
	var fields []columnar.Field
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t := o.typeOf(byName[name])
		if repeats[name] {
			t = columnar.Array(t)
		}
		fields = append(fields, columnar.Field{Name: name, Type: t})
	}
	return columnar.Struct(fields...)
}

// typeOf returns the first type that all the nodes fit.
func (o *Options) typeOf(nodes []*node) *columnar.Type {
	if slices.ContainsFunc(nodes, func(n *node) bool { return n.isComplex }) {
		isPlainText := func(n *node) bool { return !n.isComplex && n.text != "" }
		isMixed := func(n *node) bool {
			return n.isComplex && slices.ContainsFunc(n.children, func(child *node) bool { return child.name == o.ValueTag })
		}
		if slices.ContainsFunc(nodes, isPlainText) && !slices.ContainsFunc(nodes, isMixed) {
			return columnar.String
		}
		return o.structOf(nodes)
	}
	return o.TypeOf(textsOf(nodes), columnar.BigInt)
}

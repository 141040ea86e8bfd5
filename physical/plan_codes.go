package physical

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/aggregate"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/stream"
)

// onCodes has an aggregation of a scan work on codes in place of the strings that it only tells apart: its
// keys, and what it counts. No string is then hashed or copied. Items are the columns of the node's input.
//
//	Aggregate [url] (Scan)  =>  Decode url (Aggregate [url] (Encode url (Scan)))
func onCodes(node *aggregate.Node, plan *logical.Aggregate, source planned, items []expr.Expr) exec.Node {
	if node.Strategy != aggregate.Hash {
		return node
	}
	dictionaries := make([]*columnar.Vector, len(node.Input.Types()))
	for i, item := range items {
		dictionaries[i] = dictionaryOf(source, expr.Unaliased(item))
	}
	for i, call := range node.Calls {
		if f := expr.Unaliased(plan.Aggregates[i]).(*expr.Aggregate); f.Name != "count" || f.Variant != "" {
			for _, arg := range call.Args {
				dictionaries[arg] = nil
			}
		}
	}
	encode := recoding("Encode", node.Input, dictionaries, items)
	if encode == nil {
		return node
	}
	node.Input = encode
	if decode := recoding("Decode", node, dictionaries[:node.Keys], items); decode != nil {
		return (*stream.Decode)(decode)
	}
	return node
}

// recoding returns nil if there is no dictionary.
func recoding(name string, input exec.Node, dictionaries []*columnar.Vector, items []expr.Expr) *stream.Encode {
	var coded []expr.Expr
	for i, dictionary := range dictionaries {
		if dictionary != nil {
			coded = append(coded, items[i])
		}
	}
	if coded == nil {
		return nil
	}
	return &stream.Encode{Unary: exec.Unary{Input: input}, Dictionaries: dictionaries, Label: func() string { return name + " " + expr.Format(coded) }}
}

// dictionaryOf returns the one dictionary of a column that comes straight from a scan, or nil.
func dictionaryOf(source planned, e expr.Expr) *columnar.Vector {
	node, ok := source.node.(*scan.Node)
	column := slices.IndexFunc(source.columns, func(c *expr.Attribute) bool { return expr.Equal(c, e) })
	if !ok || column < 0 {
		return nil
	}
	if table, ok := node.Table.(io.Coded); ok {
		return table.Dictionary(node.Positions[node.Output[column]])
	}
	return nil
}

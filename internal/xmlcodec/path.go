package xmlcodec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/antchfx/xpath"
)

// A Path is an expression of XPath 1.0. It serves one goroutine.
type Path struct {
	plain *xpath.Expr
	// converted applies the conversion to the whole expression, and ofNode to one node.
	converted, ofNode *xpath.Expr
	readsPrefixes     bool
}

var prefixReaders = regexp.MustCompile(`(^|[^-\w])(name|namespace-uri)\s*\(`)

// CompilePath compiles an expression. The conversion is the function of XPath that [Evaluate] applies: string, number or boolean.
func CompilePath(text, conversion string) (p Path, err error) {
	p.ofNode, p.readsPrefixes = xpath.MustCompile(conversion+"(.)"), prefixReaders.MatchString(text)
	if p.plain, err = xpath.Compile(text); err == nil {
		p.converted, err = xpath.Compile(conversion + "(" + text + ")")
	}
	return p, err
}

// Evaluate returns the result of a path that was compiled with the conversion to T.
func Evaluate[T string | float64 | bool](p Path, d Document) (result T, err error) {
	defer recoverAs(&err)
	places, _, err := p.find(d)
	if err != nil {
		return result, err
	}
	// The library does not always convert the node that comes first in the document.
	if len(places) > 0 {
		return p.ofNode.Evaluate(&cursor{d, places[0]}).(T), nil
	}
	return p.converted.Evaluate(&cursor{nodes: d}).(T), nil
}

// Select returns the texts of the nodes at a path. That of an element is nil.
func (p Path) Select(d Document) (texts []*string, err error) {
	defer recoverAs(&err)
	places, areNodes, err := p.find(d)
	if err == nil && !areNodes {
		err = errors.New("its result is not a list of nodes")
	}
	for _, at := range places {
		if n := &d[at]; n.kind == xpath.ElementNode || n.kind == xpath.RootNode {
			texts = append(texts, nil)
		} else {
			texts = append(texts, &n.text)
		}
	}
	return texts, err
}

// find returns the places of the nodes at a path in the document's order, if its result is nodes.
func (p Path) find(d Document) (places []int, areNodes bool, err error) {
	if p.readsPrefixes && slices.ContainsFunc(d, func(n documentNode) bool { return n.name.Space != "" }) {
		return nil, false, errors.New("the document's names have prefixes, which it cannot see; use local-name()")
	}
	nodes, areNodes := p.plain.Evaluate(&cursor{nodes: d}).(*xpath.NodeIterator)
	for areNodes && nodes.MoveNext() {
		places = append(places, nodes.Current().(*cursor).at)
	}
	slices.Sort(places)
	return slices.Compact(places), areNodes, nil
}

// recoverAs catches the panic with which the library reports an argument of the wrong type.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

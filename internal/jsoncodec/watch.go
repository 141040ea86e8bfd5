package jsoncodec

import "github.com/glintdf/glint/internal/textcodec"

// A Watch notes the value that some keys lead to while a [Parser] checks a text, which saves looking for it afterwards.
type Watch struct {
	parser *Parser
	keys   []string
	nodes  []*node // one for each key
}

// Watch starts to watch the value at some keys, at least one, from the root down. It must come before the first text.
func (p *Parser) Watch(keys []string) *Watch {
	w := &Watch{parser: p, keys: keys}
	w.attach()
	p.watches = append(p.watches, w)
	return w
}

func (w *Watch) attach() {
	n := w.parser.root
	w.nodes = w.nodes[:0]
	for _, key := range w.keys {
		if n.byName[key] == nil {
			n.addMember(key, n.newChild())
		}
		n = n.byName[key]
		w.nodes = append(w.nodes, n)
	}
	if n.cells == nil {
		new(rowSpace).add(n)
	}
}

func (w *Watch) clear() {
	for _, n := range w.nodes {
		n.values = 0
	}
}

// Value returns the value in the text that was last parsed, if it is there and not null. If a key on the way
// came twice, it reports that it is not sure.
func (w *Watch) Value() (v Value, found, sure bool) {
	for _, n := range w.nodes {
		if n.values != 1 {
			return Value{}, false, n.values == 0
		}
	}
	cell := w.nodes[len(w.nodes)-1].cells[0]
	v = Value{w.parser, cell.Start(), cell.End()}
	if textKinds.has(cell.Kind()) {
		v.start, v.end = v.start-1, v.end+1 // with the quotes
	}
	return v, cell.Kind() != textcodec.Null, true
}

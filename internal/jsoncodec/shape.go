package jsoncodec

import (
	"bytes"
	"encoding/binary"

	"github.com/glintdf/glint/internal/textcodec"
)

// A node stands for all the values at one path of the records, such as
// account.id or the elements of tags. The tree of nodes grows as records are
// scanned, and serves as the scanner's stack, its predictions and its output.
type node struct {
	next  edges // what has come after this value
	seen  kindSet
	start int // where the object or array that is open here began

	// Inference goes by these.
	values, objects int64
	digits          textcodec.Digits
	hasText         bool // some string has been other than NaN or an infinity

	// Only nodes that the schema wants have cells.
	cells   []textcodec.Cell
	rows    *rowSpace
	repeats bool // each value takes a new row of rows
	weight  int  // how much nearer a value here brings the scan of a record to its end

	// An array or map that is wanted as such gives its range of entries as its cell.
	entries    *rowSpace
	entryKind  textcodec.Kind
	firstEntry int
	keys       *node

	first   edges // what has come after the opening brace
	parent  *node
	depth   int
	name    string
	index   int   // in parent.members
	place   int64 // of the text that first had this member
	members []*node
	byName  map[string]*node
	others  *node // the members that have no node of their own
	element *node
}

type kindSet uint16

func (s kindSet) has(kind textcodec.Kind) bool { return s>>kind&1 != 0 }

// A rowSpace numbers the rows of the nodes that advance together: the records,
// or the entries of one array or map, with all the struct fields under them.
type rowSpace struct {
	count    int
	capacity int
	nodes    []*node
}

func (r *rowSpace) add(n *node) {
	r.capacity = max(r.capacity, 1)
	n.rows, n.cells = r, make([]textcodec.Cell, r.capacity)
	r.nodes = append(r.nodes, n)
}

// advance ends the current row, and keeps room for the next.
func (r *rowSpace) advance() {
	if r.count++; r.count == r.capacity {
		r.grow()
	}
}

func (r *rowSpace) grow() {
	for _, n := range r.nodes {
		n.cells = append(n.cells, make([]textcodec.Cell, r.capacity)...)
	}
	r.capacity *= 2
}

func (r *rowSpace) reset() {
	for _, n := range r.nodes {
		clear(n.cells[:r.count+1])
	}
	r.count = 0
}

// An edge is the text between two values, such as `,"name":` or `}`, and where it leads.
type edge struct {
	head, mask [2]uint64 // the first 16 bytes
	size       int
	to         *node
	closes     textcodec.Kind // Object or Array if the text ends the value of to; else Null
	tail       []byte
}

const headBytes = 16

// edges holds the two latest, so that one optional field costs no misses.
type edges [2]edge

// noEdges match no text.
var noEdges = edges{{head: [2]uint64{1}}, {head: [2]uint64{1}}}

func (e *edge) matchesHead(a, b uint64) bool {
	return (a&e.mask[0]^e.head[0])|(b&e.mask[1]^e.head[1]) == 0
}

// matchesTail reports whether the text at pos, whose head matches, goes on as the edge does.
func (e *edge) matchesTail(text []byte, pos int) bool {
	return e.size <= headBytes || bytes.HasPrefix(text[min(pos+headBytes, len(text)):], e.tail)
}

// learn replaces the older edge.
func (es *edges) learn(text []byte, to *node, closes textcodec.Kind) *edge {
	var head, mask [headBytes]byte
	n := copy(head[:], text)
	for i := range n {
		mask[i] = 0xff
	}
	words := func(b [headBytes]byte) [2]uint64 {
		return [2]uint64{binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:])}
	}
	spare := es[1].tail[:0]
	es[1] = es[0]
	es[0] = edge{head: words(head), mask: words(mask), size: len(text), to: to, closes: closes, tail: append(spare, text[n:]...)}
	return &es[0]
}

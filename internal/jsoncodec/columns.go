package jsoncodec

import (
	"bytes"
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

const (
	textKinds   kindSet = 1<<textcodec.Plain | 1<<textcodec.Escaped
	numberKinds kindSet = 1<<textcodec.Integer | 1<<textcodec.Fraction
)

// accepted returns the kinds of JSON value that can stand for a value of type t.
func (s *shredder) accepted(t *columnar.Type) kindSet {
	switch {
	case t.Kind == columnar.KindString || t.Kind == columnar.KindVoid || t.Kind == columnar.KindVariant:
		return math.MaxUint16
	case t.Kind == columnar.KindBoolean:
		return 1 << textcodec.Boolean
	case t.IsInteger() && s.asSpark:
		return 1 << textcodec.Integer
	case t.IsInteger(): // protobuf puts 64-bit integers in quotes
		return 1<<textcodec.Integer | textKinds
	case t.IsNumeric():
		return numberKinds | textKinds
	case t.Kind == columnar.KindTimestamp:
		return 1<<textcodec.Integer | textKinds
	case t.Kind == columnar.KindArray:
		return 1 << textcodec.Array
	case t.IsNested():
		return 1 << textcodec.Object
	}
	return textKinds
}

// A shredder has a scanner keep the cells of one type, and builds vectors from them.
type shredder struct {
	walker
	converter textcodec.Converter
	spaces    []*rowSpace // the records' first
	// asSpark reads as from_json does: it rewrites values that are read as strings, and takes no number
	// in quotes nor an empty array for an object.
	asSpark bool
}

// A mismatch is a value that does not fit its type.
type mismatch struct {
	textcodec.Fault
	// nulled means that the row itself is null, not just a field inside it.
	nulled bool
}

func newShredder(t *columnar.Type, options Options, layout Layout) shredder {
	s := shredder{walker: newWalker(options.Syntax, layout), converter: textcodec.Converter{Formats: options.Formats}}
	s.anyCase = options.KeysInAnyCase
	s.keep(s.root, t, s.newSpace(s.root))
	return s
}

func (s *shredder) newSpace(owner *node) *rowSpace {
	owner.repeats = true
	s.spaces = append(s.spaces, new(rowSpace))
	return s.spaces[len(s.spaces)-1]
}

// keep makes the scanner note the values at n, and under it, as type t needs.
func (s *shredder) keep(n *node, t *columnar.Type, rows *rowSpace) {
	rows.add(n)
	switch t.Kind {
	case columnar.KindStruct:
		for _, field := range t.Fields {
			member := n.newChild()
			n.addMember(field.Name, member)
			if lower := strings.ToLower(field.Name); s.anyCase && n.byName[lower] == nil {
				n.byName[lower] = member
			}
			s.keep(member, field.Type, rows)
		}
	case columnar.KindArray:
		n.element = n.newChild()
		n.entries, n.entryKind = s.newSpace(n.element), textcodec.Array
		s.keep(n.element, t.Elem, n.entries)
	case columnar.KindMap:
		n.keys, n.others = n.newChild(), n.newChild()
		n.keys.seen = textKinds
		n.entries, n.entryKind = s.newSpace(n.others), textcodec.Object
		n.entries.add(n.keys)
		s.keep(n.others, t.Value(), n.entries)
	default:
	}
}

func (s *shredder) startBatch() {
	for _, space := range s.spaces {
		space.reset()
	}
}

// abandon makes the given row, which the scanner has perhaps half filled, the last and null.
func (s *shredder) abandon(row int) {
	records := s.spaces[0]
	records.count = row
	for _, n := range records.nodes {
		n.cells[row] = 0
	}
	for _, space := range s.spaces {
		space.advance()
	}
}

// vector builds the values of n at rows, or its first count if rows is nil.
func (s *shredder) vector(a *columnar.Arena, n *node, t *columnar.Type, count int, rows []int32) (*columnar.Vector, []mismatch) {
	cells := textcodec.Select(a, n.cells[:count], rows)
	mismatches := s.dropUnaccepted(n, t, cells)
	var v *columnar.Vector
	var inner []mismatch
	switch t.Kind {
	case columnar.KindStruct:
		v, inner = s.structs(a, n, t, count, rows)
		v.Valid = textcodec.Validity(a, cells)
	case columnar.KindArray, columnar.KindMap:
		v, inner = s.lists(a, n, t, cells)
	case columnar.KindVariant:
		v, inner = s.variants(a, n, cells)
	default:
		v, inner = s.scalars(a, n, t, cells)
	}
	return v, append(mismatches, inner...)
}

func (s *shredder) dropUnaccepted(n *node, t *columnar.Type, cells []textcodec.Cell) (mismatches []mismatch) {
	unaccepted := n.seen &^ s.accepted(t) &^ (1 << textcodec.Null)
	if unaccepted == 0 {
		return nil
	}
	for row, cell := range cells {
		switch {
		case !unaccepted.has(cell.Kind()):
		case s.asSpark || !t.IsNested() || !s.isEmptyNest(cell):
			mismatches = append(mismatches, s.mismatch(n, t, row, cell))
			cells[row] = 0
		case t.Kind == columnar.KindStruct:
			cells[row] = 0
		default:
			cells[row] = textcodec.NewCell(n.entryKind, 0, 0)
		}
	}
	return mismatches
}

// isEmptyNest reports whether a value is [] or {}, which some languages do not tell apart.
func (s *shredder) isEmptyNest(cell textcodec.Cell) bool {
	return (objectKind | arrayKind).has(cell.Kind()) && s.skipSpace(cell.Start()+1) == cell.End()-1
}

func (s *shredder) mismatch(n *node, t *columnar.Type, row int, cell textcodec.Cell) mismatch {
	fault := textcodec.Fault{Row: row, At: cell.Start(), Cause: textcodec.NotA(n.path(), cell.In(s.text.Bytes), t)}
	if t.IsDatetime() && textKinds.has(cell.Kind()) {
		fault.Cause += "; see the options dateFormat and timestampFormat"
		fault.Kind = textcodec.Misread
	}
	return mismatch{fault, true}
}

func (n *node) path() string {
	var names []string
	for ; n != nil; n = n.parent {
		if n.name != "" {
			names = append(names, n.name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

func (s *shredder) structs(a *columnar.Arena, n *node, t *columnar.Type, count int, rows []int32) (*columnar.Vector, []mismatch) {
	var mismatches []mismatch
	fields := a.Vectors(len(t.Fields))
	for i, field := range t.Fields {
		var inner []mismatch
		fields[i], inner = s.vector(a, n.members[i], field.Type, count, rows)
		for _, m := range inner {
			mismatches = append(mismatches, mismatch{Fault: m.Fault})
		}
	}
	if rows != nil {
		count = len(rows)
	}
	return columnar.NewStruct(a, t, count, fields), mismatches
}

func (s *shredder) lists(a *columnar.Arena, n *node, t *columnar.Type, cells []textcodec.Cell) (*columnar.Vector, []mismatch) {
	offsets, total := columnar.Alloc[int32](a, len(cells)+1), 0
	offsets[0] = 0
	for i, cell := range cells {
		total += cell.End() - cell.Start()
		offsets[i+1] = int32(total)
	}
	var entries []int32
	if total < n.entries.count { // some belong to rows that are not wanted
		entries = columnar.Alloc[int32](a, total)[:0]
		for _, cell := range cells {
			for entry := cell.Start(); entry < cell.End(); entry++ {
				entries = append(entries, int32(entry))
			}
		}
	}
	elements, mismatches := s.elements(a, n, t, entries)
	v := columnar.NewList(a, t, offsets, elements)
	v.Valid = textcodec.Validity(a, cells)
	for i := range mismatches {
		m := &mismatches[i]
		if m.Row, _ = slices.BinarySearch(offsets[1:], int32(m.Row+1)); m.nulled {
			v.SetNull(a, m.Row)
		}
	}
	return v, mismatches
}

func (s *shredder) elements(a *columnar.Arena, n *node, t *columnar.Type, entries []int32) (*columnar.Vector, []mismatch) {
	if t.Kind == columnar.KindArray {
		return s.vector(a, n.element, t.Elem, n.entries.count, entries)
	}
	keys, badKeys := s.scalars(a, n.keys, t.Key(), textcodec.Select(a, n.keys.cells[:n.entries.count], entries))
	values, badValues := s.vector(a, n.others, t.Value(), n.entries.count, entries)
	return columnar.NewStruct(a, t.Elem, keys.Len, []*columnar.Vector{keys, values}), append(badKeys, badValues...)
}

func (s *shredder) scalars(a *columnar.Arena, n *node, t *columnar.Type, cells []textcodec.Cell) (*columnar.Vector, []mismatch) {
	var mismatches []mismatch
	if n.seen.has(textcodec.Escaped) {
		s.unescape(cells)
	}
	if n.seen&textKinds != 0 && (t.IsNumeric() || t.Kind == columnar.KindBinary) {
		for row, cell := range cells {
			if textKinds.has(cell.Kind()) {
				if text, ok := s.decodeText(cell.In(s.text.Bytes), t); ok {
					cells[row] = cell.Cut(len(text))
				} else {
					mismatches, cells[row] = append(mismatches, s.mismatch(n, t, row, cell)), 0
				}
			}
		}
	}
	if t.Kind == columnar.KindString && s.asSpark && n.seen&^textKinds > 1<<textcodec.Null {
		return s.compacted(a, cells), nil
	}
	if t.Kind == columnar.KindTimestamp && n.seen.has(textcodec.Integer) {
		return s.timestampsOrSeconds(a, n, cells)
	}
	v, rejected := s.converter.Convert(a, t, &s.text, cells)
	for _, row := range rejected {
		mismatches = append(mismatches, s.mismatch(n, t, int(row), cells[row]))
	}
	return v, mismatches
}

// unescape works in place, since no escape is shorter than what it stands for.
func (s *shredder) unescape(cells []textcodec.Cell) {
	for i, cell := range cells {
		if cell.Kind() == textcodec.Escaped {
			text := cell.In(s.text.Bytes)
			cells[i] = cell.Cut(len(appendUnescaped(text[:0], text)))
		}
	}
}

// decodeText turns a string, in place, into what the converter takes for a number or binary.
func (s *shredder) decodeText(text []byte, t *columnar.Type) ([]byte, bool) {
	switch {
	case t.Kind == columnar.KindBinary:
		decoded, err := base64.StdEncoding.AppendDecode(nil, text)
		return append(text[:0], decoded...), err == nil
	case t.IsFloating(), t.IsInteger():
		return text, !s.asSpark && len(text) > 0 || isNonNumber(text)
	case bytes.IndexByte(text, ',') >= 0:
		return slices.DeleteFunc(text, func(c byte) bool { return c == ',' }), true
	}
	return text, true
}

// timestampsOrSeconds reads integers as seconds since 1970.
func (s *shredder) timestampsOrSeconds(a *columnar.Arena, n *node, cells []textcodec.Cell) (*columnar.Vector, []mismatch) {
	v, _ := s.converter.Convert(a, columnar.Timestamp, &s.text, cells)
	v.Valid = a.AllValid(v.Len).And(a, v.Valid, v.Len)
	var mismatches []mismatch
	for row, cell := range cells {
		if cell.Kind() == textcodec.Integer {
			seconds, ok := textcodec.ParseInt(cell.In(s.text.Bytes))
			micros := seconds * temporal.MicrosPerSecond
			columnar.Values[int64](v)[row] = micros
			if v.Valid.Clear(row); ok && micros/temporal.MicrosPerSecond == seconds {
				v.Valid.Set(row)
			}
		}
		if cell.Kind() != textcodec.Null && v.IsNull(row) {
			mismatches = append(mismatches, s.mismatch(n, v.Type, row, cell))
		}
	}
	return v, mismatches
}

func (s *shredder) compacted(a *columnar.Arena, cells []textcodec.Cell) *columnar.Vector {
	out := columnar.NewTextWriter(a, columnar.String, len(cells))
	var compact []byte
	for row, cell := range cells {
		if kind := cell.Kind(); kind == textcodec.Null || textKinds.has(kind) {
			out.SetBytes(row, cell.In(s.text.Bytes))
		} else {
			compact = s.appendCompact(compact[:0], cell.Start(), cell.End())
			out.SetBytes(row, compact)
		}
	}
	return out.Vector().Masked(a, textcodec.Validity(a, cells))
}

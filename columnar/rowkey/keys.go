// Package rowkey orders rows as Spark does, by turning their key columns into unsigned words.
//
// A row's key is a sequence of 64-bit words that compares as the row does: NaN is highest, -0.0 equals
// 0.0, and nulls and direction are folded in. Words are made on demand, one [Level] at a time and for
// many rows at once, so a sort never pays for the part of a key that it does not need.
//
//	column    levels
//	any       whether it is null; if so the column ends there
//	number    the value, with its sign bit flipped (two words for a wide decimal)
//	string    seven bytes and a count, as many times as needed
//	nested    as a string, after encoding to comparable bytes
package rowkey

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// An Order is one term of an ordering.
type Order struct {
	Column     int
	Descending bool
	NullsFirst bool
}

// Ascending returns the ordering by the given columns, each ascending with nulls first.
func Ascending(columns ...int) []Order {
	orders := make([]Order, len(columns))
	for i, column := range columns {
		orders[i] = Order{Column: column, NullsFirst: true}
	}
	return orders
}

// Format spells an ordering for a plan: "[#2 DESC NULLS LAST, #0]".
func Format(orders []Order) string {
	terms := make([]string, len(orders))
	for i, order := range orders {
		terms[i] = "#" + strconv.Itoa(order.Column)
		if order.Descending {
			terms[i] += " DESC"
		}
		if !order.NullsFirst {
			terms[i] += " NULLS LAST"
		}
	}
	return "[" + strings.Join(terms, ", ") + "]"
}

// Keys are the keys of one batch's rows. They are valid as long as the batch and the arena.
type Keys struct{ terms []term }

type term struct {
	*columnar.Vector // flat and not nested
	storage          columnar.Storage
	invert           uint64 // all ones if descending
	nullWord         uint64 // 0 or 1; other rows get the opposite
}

// Of returns the keys of a batch under an ordering that has at least one term.
func Of(a *columnar.Arena, batch *columnar.Batch, orders []Order) Keys {
	terms := make([]term, len(orders))
	for i, order := range orders {
		v := batch.Column(a, order.Column).Flatten(a)
		if v.Type.IsNested() {
			v = encodeNested(a, v)
		}
		terms[i] = term{
			Vector: v, storage: v.Type.Storage(),
			invert:   -uint64(columnar.Bit(order.Descending)),
			nullWord: uint64(columnar.Bit(!order.NullsFirst)),
		}
	}
	return Keys{terms}
}

// A Level is a position in a key. The zero Level is the first.
type Level struct {
	term  int32
	depth int32 // 0 for the null flag, then 1 for the value's first word
}

const (
	signBit = 1 << 63
	// A string's word holds textBytes bytes, above a count of the bytes left, capped at textContinues.
	textBytes     = 7
	textContinues = textBytes + 1
)

// Next returns the level that orders rows which share word at a level and all words before it.
// It reports false if such rows are equal.
func (k Keys) Next(at Level, word uint64) (Level, bool) {
	t := &k.terms[at.term]
	var continues bool
	switch {
	case at.depth == 0:
		continues = word != t.nullWord
	case t.storage == columnar.StoreView:
		continues = uint8(word^t.invert) == textContinues
	default:
		continues = t.storage == columnar.StoreInt128 && at.depth == 1
	}
	if continues {
		return Level{at.term, at.depth + 1}, true
	}
	return Level{term: at.term + 1}, int(at.term)+1 < len(k.terms)
}

// Uniform returns the word of all rows at a level, if that is known without looking at them.
func (k Keys) Uniform(at Level) (uint64, bool) {
	t := &k.terms[at.term]
	return t.nullWord ^ 1, at.depth == 0 && t.Valid == nil
}

// Words sets out[i] to the word of rows[i] at a level that Next has led to for those rows.
func (k Keys) Words(out []uint64, rows []int32, at Level) {
	t := &k.terms[at.term]
	out = out[:len(rows)]
	if at.depth == 0 {
		for i, row := range rows {
			out[i] = t.nullWord ^ uint64(columnar.Bit(t.Valid == nil || t.Valid.Get(int(row))))
		}
		return
	}
	switch t.storage {
	case columnar.StoreBool, columnar.StoreInt8:
		integerWords(out, columnar.Values[int8](t.Vector), rows, t.invert)
	case columnar.StoreInt16:
		integerWords(out, columnar.Values[int16](t.Vector), rows, t.invert)
	case columnar.StoreInt32:
		integerWords(out, columnar.Values[int32](t.Vector), rows, t.invert)
	case columnar.StoreInt64:
		integerWords(out, columnar.Values[int64](t.Vector), rows, t.invert)
	case columnar.StoreFloat32:
		floatWords(out, columnar.Values[float32](t.Vector), rows, t.invert)
	case columnar.StoreFloat64:
		floatWords(out, columnar.Values[float64](t.Vector), rows, t.invert)
	case columnar.StoreInt128:
		wideWords(out, columnar.Values[decimal.Int128](t.Vector), rows, at.depth == 1, t.invert)
	default:
		textWords(out, t.Vector, rows, int(at.depth-1)*textBytes, t.invert)
	}
}

func integerWords[T columnar.Integer](out []uint64, values []T, rows []int32, invert uint64) {
	out, invert = out[:len(rows)], invert^signBit
	for i, row := range rows {
		out[i] = uint64(values[row]) ^ invert
	}
}

func floatWords[T columnar.Floating](out []uint64, values []T, rows []int32, invert uint64) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = floatWord(float64(values[row])) ^ invert
	}
}

func floatWord(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	// Negating the magnitude, rather than its bits, makes the two zeros meet.
	word := math.Float64bits(x)
	negative := uint64(int64(word) >> 63)
	return (word&^signBit ^ negative - negative) ^ signBit
}

func wideWords(out []uint64, values []decimal.Int128, rows []int32, high bool, invert uint64) {
	for i, row := range rows {
		if high {
			out[i] = uint64(values[row].Hi) ^ signBit ^ invert
		} else {
			out[i] = values[row].Lo ^ invert
		}
	}
}

func textWords(out []uint64, v *columnar.Vector, rows []int32, skip int, invert uint64) {
	views, out := columnar.Values[columnar.View](v), out[:len(rows)]
	for i, row := range rows {
		view := views[row]
		left := view.Len() - skip
		var word uint64
		switch {
		case view.Len() > columnar.MaxInline:
			// The load ends at the string's end at the latest, and the shift drops what it reads twice.
			from := min(skip, view.Len()-8)
			bytes := (*[8]byte)(unsafe.Add(unsafe.Pointer(&v.Buffers[uint32(view.Tail)][view.Tail>>32]), from))
			word = binary.BigEndian.Uint64(bytes[:]) << (8 * uint(skip-from) & 63)
		case skip == 0:
			word = bits.ReverseBytes64(view.Head>>32 | view.Tail<<32)
		default:
			word = bits.ReverseBytes64(view.Tail >> (8 * (textBytes - 4)))
		}
		out[i] = (word&^0xff | uint64(min(left, textContinues))) ^ invert
	}
}

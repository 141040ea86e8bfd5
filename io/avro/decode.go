package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/google/uuid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
)

// A decoder reads one value, and adds it to the builder that it was made for, if any.
type decoder func(*cursor)

// A decoding makes the decoders of one file.
type decoding struct {
	// julian means that the writer counted the days before 1582 in the Julian calendar.
	julian bool
}

// decoder returns one that reads a node's values into a builder, whose structs may lack some fields. A nil builder skips them.
func (d decoding) decoder(n *node, into *columnar.Builder) decoder {
	switch n.wire {
	case wireRecord:
		return d.record(n, into)
	case wireArray, wireMap:
		return d.list(n, into)
	case wireUnion:
		return d.union(n, into)
	default:
	}
	if into == nil {
		return skipper(n)
	}
	switch n.wire {
	case wireBoolean:
		return func(c *cursor) { columnar.Append(into, c.long() != 0) }
	case wireInt, wireLong:
		return d.integer(n, into)
	case wireFloat, wireDouble:
		return floating(n, into)
	case wireEnum:
		return func(c *cursor) {
			if i := c.index(len(n.symbols)); i >= 0 {
				into.AppendText(n.symbols[i])
			}
		}
	case wireBytes, wireFixed:
		return sequence(n, into)
	default:
		return func(*cursor) { into.AppendNull() }
	}
}

func skipper(n *node) decoder {
	size := int64(n.size)
	switch n.wire {
	case wireBoolean, wireInt, wireLong, wireEnum:
		return (*cursor).skipLong
	case wireBytes:
		return func(c *cursor) { c.bytes() }
	case wireFloat:
		size = 4
	case wireDouble:
		size = 8
	default:
	}
	return func(c *cursor) { c.take(size) }
}

// child returns the builder of a struct's field, or nil if that is not wanted.
func child(into *columnar.Builder, name string) *columnar.Builder {
	if into == nil {
		return nil
	}
	if i := into.Type().Fields.Index(name); i >= 0 {
		return into.Child(i)
	}
	return nil
}

func (d decoding) record(n *node, into *columnar.Builder) decoder {
	fields := make([]decoder, len(n.children))
	for i, field := range n.children {
		fields[i] = d.decoder(field, child(into, n.typ.Fields[i].Name))
	}
	return func(c *cursor) {
		for _, field := range fields {
			field(c)
		}
		if into != nil {
			into.EndRow()
		}
	}
}

func (d decoding) list(n *node, into *columnar.Builder) decoder {
	var entries *columnar.Builder
	if into != nil {
		entries = into.Child(0)
	}
	entry := n.children[0]
	if n.wire == wireMap {
		entry = &node{wire: wireRecord, typ: n.typ.Elem, children: []*node{{wire: wireBytes, typ: columnar.String}, entry}}
	}
	read := d.decoder(entry, entries)
	return func(c *cursor) {
		if c.eachEntry(read); into != nil {
			into.EndRow()
		}
	}
}

func (d decoding) union(n *node, into *columnar.Builder) decoder {
	branches, members := make([]decoder, len(n.children)), 0
	for i, branch := range n.children {
		if !n.hasMembers || into == nil || branch.wire == wireNull {
			branches[i] = d.decoder(branch, into)
			continue
		}
		own := child(into, n.typ.Fields[members].Name)
		read := d.decoder(branch, own)
		members++
		branches[i] = func(c *cursor) {
			read(c)
			for j := range into.Type().Fields {
				if other := into.Child(j); other != own {
					other.AppendNull()
				}
			}
			into.EndRow()
		}
	}
	return func(c *cursor) {
		if i := c.index(len(branches)); i >= 0 {
			branches[i](c)
		}
	}
}

func (d decoding) integer(n *node, into *columnar.Builder) decoder {
	const firstGregorianDay = -141_427
	t := into.Type()
	least, greatest := math.MinInt64/n.factor, math.MaxInt64/n.factor
	cause := fmt.Errorf("a value is beyond the range of %v", t)
	switch {
	case t.Kind == columnar.KindTime:
		least, greatest = 0, (temporal.MicrosPerDay*temporal.NanosPerMicro-1)/n.factor
	case d.julian && (t.Kind == columnar.KindDate || t.Kind == columnar.KindTimestamp):
		if least = firstGregorianDay; t.Kind == columnar.KindTimestamp {
			least = firstGregorianDay * temporal.MicrosPerDay / n.factor
		}
		cause = errors.New("it has a date before 1582 in the Julian calendar, as Spark 2 and Spark's LEGACY mode write; state the column as bigint for its count")
	}
	switch t.Storage() {
	case columnar.StoreInt8:
		return integers[int8](into, n.factor, least, greatest, cause)
	case columnar.StoreInt16:
		return integers[int16](into, n.factor, least, greatest, cause)
	case columnar.StoreInt32:
		return integers[int32](into, n.factor, least, greatest, cause)
	default:
		return integers[int64](into, n.factor, least, greatest, cause)
	}
}

func integers[T int8 | int16 | int32 | int64](into *columnar.Builder, factor, least, greatest int64, outOfRange error) decoder {
	return func(c *cursor) {
		x := c.long()
		if x < least || x > greatest || int64(T(x)) != x {
			c.fail(outOfRange)
		}
		columnar.Append(into, T(x*factor))
	}
}

func floating(n *node, into *columnar.Builder) decoder {
	if n.wire == wireDouble {
		return func(c *cursor) {
			if bits := c.take(8); bits != nil {
				columnar.Append(into, math.Float64frombits(binary.LittleEndian.Uint64(bits)))
			}
		}
	}
	widens := into.Type().Kind == columnar.KindDouble
	return func(c *cursor) {
		bits := c.take(4)
		if bits == nil {
			return
		}
		if x := math.Float32frombits(binary.LittleEndian.Uint32(bits)); widens {
			columnar.Append(into, float64(x))
		} else {
			columnar.Append(into, x)
		}
	}
}

// sequence returns the decoder of bytes, a string or a fixed.
func sequence(n *node, into *columnar.Builder) decoder {
	var add func(value []byte) error
	switch {
	case n.isDecimal:
		add = decimalAdder(n, into)
	case n.typ.Kind == columnar.KindCalendarInterval:
		add = func(value []byte) error { return addDuration(into, value) }
	case n.wire == wireFixed && n.typ.Kind == columnar.KindString:
		add = func(value []byte) error {
			into.AppendText(uuid.UUID(value).String())
			return nil
		}
	case n.wire == wireFixed:
		return func(c *cursor) { into.AppendText(columnar.AsText(c.take(int64(n.size)))) }
	default:
		return func(c *cursor) { into.AppendText(columnar.AsText(c.bytes())) }
	}
	return func(c *cursor) {
		size := int64(n.size)
		if n.wire == wireBytes {
			size = c.long()
		}
		if value := c.take(size); c.err == nil {
			if err := add(value); err != nil {
				c.fail(err)
			}
		}
	}
}

func addDuration(into *columnar.Builder, value []byte) error {
	months, days, millis := binary.LittleEndian.Uint32(value), binary.LittleEndian.Uint32(value[4:]), binary.LittleEndian.Uint32(value[8:])
	if months > math.MaxInt32 || days > math.MaxInt32 {
		return errors.New("a duration is beyond the range of interval")
	}
	columnar.Append(into, temporal.CalendarInterval{Months: int32(months), Days: int32(days), Micros: int64(millis) * temporal.MicrosPerMilli}.Bits())
	return nil
}

func decimalAdder(n *node, into *columnar.Builder) func(bigEndian []byte) error {
	t := n.typ
	sameScale, narrow := t.Kind == columnar.KindDecimal && t.Scale == n.scale, t.Storage() == columnar.StoreInt64
	return func(bigEndian []byte) error {
		if x, ok := int128Of(bigEndian); ok && sameScale && x.Fits(t.Precision) {
			if narrow {
				columnar.Append(into, x.Int64())
			} else {
				columnar.Append(into, x)
			}
			return nil
		}
		v, err := rescale.Decimals(nil, 1, func(int) []byte { return bigEndian }, n.scale, t)
		if err == nil {
			into.AppendRow(v, 0)
		}
		return err
	}
}

// int128Of reads a two's complement of up to 16 bytes.
func int128Of(bigEndian []byte) (x decimal.Int128, ok bool) {
	if len(bigEndian) > 0 && int8(bigEndian[0]) < 0 {
		x = decimal.FromInt64(-1)
	}
	for _, b := range bigEndian {
		x.Hi, x.Lo = x.Hi<<8|int64(x.Lo>>56), x.Lo<<8|uint64(b)
	}
	return x, len(bigEndian) <= 16
}

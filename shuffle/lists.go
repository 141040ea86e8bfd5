package shuffle

import (
	"encoding/binary"

	"github.com/glintdf/glint/columnar"
)

// encodeLists returns each row of a flat array or map vector as bytes. A value is a byte that is 0 for
// null, and then its fields, its count and elements, its length and text, or its storage.
// The lowest bit of a count marks elements that follow as their storage alone.
func encodeLists(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	writer := columnar.NewTextWriter(a, columnar.Binary, v.Len)
	var bytes []byte
	for i := range v.Len {
		bytes = encodeValue(bytes[:0], v, i)
		writer.SetBytes(i, bytes)
	}
	return writer.Vector()
}

func encodeValue(bytes []byte, v *columnar.Vector, i int) []byte {
	if v, i = v.Locate(i); v.IsNull(i) {
		return append(bytes, 0)
	}
	bytes = append(bytes, 1)
	switch v.Type.Storage() {
	case columnar.StoreStruct:
		for _, field := range v.Children {
			bytes = encodeValue(bytes, field, i)
		}
		return bytes
	case columnar.StoreList:
		elements, from, to := v.List(i)
		if isPlain(elements, from, to) {
			width := elements.Type.Width()
			return append(binary.AppendUvarint(bytes, uint64(to-from)<<1|1), elements.Data[from*width:to*width]...)
		}
		bytes = binary.AppendUvarint(bytes, uint64(to-from)<<1)
		for element := from; element < to; element++ {
			bytes = encodeValue(bytes, elements, element)
		}
		return bytes
	case columnar.StoreView:
		text := v.Text(i)
		return append(binary.AppendUvarint(bytes, uint64(len(text))), text...)
	default:
		width := v.Type.Width()
		return append(bytes, v.Data[i*width:][:width]...)
	}
}

// isPlain reports whether rows from to to-1 are nothing but their bytes in the vector's Data.
func isPlain(v *columnar.Vector, from, to int) bool {
	if v.Form != columnar.Flat || v.Type.IsNested() || v.Type.Storage() == columnar.StoreView {
		return false
	}
	for row := from; v.Valid != nil && row < to; row++ {
		if !v.Valid.Get(row) {
			return false
		}
	}
	return true
}

// decodeLists is the inverse of encodeLists.
func decodeLists(a *columnar.Arena, t *columnar.Type, encoded *columnar.Vector) *columnar.Vector {
	builder := columnar.NewBuilder(t)
	for i := range encoded.Len {
		decodeValue(builder, columnar.AsBytes(encoded.Text(i)))
	}
	return builder.Vector(a)
}

// decodeValue appends the value that bytes start with, and returns what follows it.
func decodeValue(b *columnar.Builder, bytes []byte) []byte {
	present, bytes := bytes[0] != 0, bytes[1:]
	switch t := b.Type(); {
	case !present:
		b.AppendNull()
	case t.Storage() == columnar.StoreStruct:
		for f := range t.Fields {
			bytes = decodeValue(b.Child(f), bytes)
		}
		b.EndRow()
	case t.Storage() == columnar.StoreList:
		header, n := binary.Uvarint(bytes)
		count, plain := int(header>>1), header&1 == 1
		bytes = bytes[n:]
		if plain {
			bytes = bytes[copy(columnar.Extend[byte](b.Child(0), count), bytes):]
		}
		for i := 0; i < count && !plain; i++ {
			bytes = decodeValue(b.Child(0), bytes)
		}
		b.EndRow()
	case t.Storage() == columnar.StoreView:
		length, n := binary.Uvarint(bytes)
		b.AppendText(columnar.AsText(bytes[n:][:length]))
		bytes = bytes[n:][length:]
	default:
		bytes = bytes[copy(columnar.Extend[byte](b, 1), bytes):]
	}
	return bytes
}

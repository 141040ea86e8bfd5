package variant

import encoding "github.com/parquet-go/parquet-go/variant"

// A shape is what a value's first byte says about the rest.
type shape struct {
	// size is that of the whole value, or 0 if that depends on its other bytes.
	size uint8
	// The widths are those of an object's or array's number of items, ids of names, and offsets. An array has no ids.
	countWidth, idWidth, offsetWidth uint8
	isInteger                        bool
	// alwaysValid means that any bytes of that size are a value.
	alwaysValid bool
}

var shapes = func() (table [256]shape) {
	for first := range table {
		table[first] = shapeOf(Value{data: string([]byte{byte(first)})})
	}
	return table
}()

func (v Value) shape() *shape { return &shapes[v.data[0]] }

func shapeOf(v Value) shape {
	switch header := uint8(v.header()); {
	case v.basic() == encoding.BasicShortString:
		return shape{size: 1 + header, alwaysValid: true}
	case v.basic() == encoding.BasicObject:
		return shape{countWidth: 1 + 3*(header>>4&1), idWidth: header>>2&3 + 1, offsetWidth: header&3 + 1}
	case v.basic() == encoding.BasicArray:
		return shape{countWidth: 1 + 3*(header>>2&1), offsetWidth: header&3 + 1}
	case v.header() >= len(primitives) || v.isLongText():
		return shape{}
	}
	kind := v.primitive()
	return shape{
		size:        uint8(1 + primitives[kind].size),
		isInteger:   encoding.PrimitiveInt8 <= kind && kind <= encoding.PrimitiveInt64,
		alwaysValid: !v.isDecimal() && kind != encoding.PrimitiveTime,
	}
}

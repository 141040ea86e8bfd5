package variant

import (
	"errors"
	"fmt"

	encoding "github.com/parquet-go/parquet-go/variant"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

// maxDepth is how deeply the objects and arrays of a variant from outside may nest.
const maxDepth = 2000

var errDamaged = errors.New("a variant is damaged")

// Join checks the two parts of a variant from outside, and returns them as a value.
func Join(encodedMetadata, data string) (Value, error) {
	m, err := checkMetadata(encodedMetadata)
	if err != nil {
		return Value{}, err
	}
	return m.check(data)
}

// checkMetadata returns metadata without any bytes after its end.
func checkMetadata(encoded string) (metadata, error) {
	const version = 1
	m := metadata(encoded)
	switch {
	case len(m) == 0 || len(m) <= m.width():
		return "", errDamaged
	case m[0]&15 != version:
		return "", fmt.Errorf("a variant is of version %d, and only version %d can be read", m[0]&15, version)
	case m.count() > len(m) || m.namesStart() > len(m) || m.offset(m.count()) > len(m)-m.namesStart():
		return "", errDamaged
	}
	for id := range m.count() {
		if m.offset(id) > m.offset(id+1) {
			return "", errDamaged
		}
	}
	return m[:m.size()], nil
}

// check returns the value in data, whose names are in m.
func (m metadata) check(data string) (Value, error) {
	v := Value{m, data}
	_, err := v.checkedSize(0)
	return v, err
}

// checkedSize is size for data that may be damaged.
func (v Value) checkedSize(depth int) (int, error) {
	switch {
	case v.IsMissing():
		return 0, errDamaged
	case v.IsObject() || v.IsArray():
		return v.checkItems(depth)
	case v.basic() == encoding.BasicShortString:
	case v.header() >= len(primitives):
		return 0, fmt.Errorf("a variant has a value of the unknown type %d", v.header())
	case primitives[v.primitive()].size >= len(v.data) || !v.isInRange():
		return 0, errDamaged
	}
	size := v.size()
	if size < 0 || size > len(v.data) {
		return 0, errDamaged
	}
	return size, nil
}

func (v Value) isInRange() bool {
	switch {
	case v.isDecimal():
		unscaled, scale := v.storedDecimal()
		return scale <= columnar.MaxPrecision && unscaled.Fits(columnar.MaxPrecision)
	case v.primitive() == encoding.PrimitiveTime:
		return readBits(v.payload()) < temporal.MicrosPerDay
	default:
		return true
	}
}

func (v Value) checkItems(depth int) (int, error) {
	const shortestLarge = 5 // a header and a count of four bytes
	isLarge := v.IsArray() && v.header()>>2&1 != 0 || v.IsObject() && v.header()>>4&1 != 0
	if depth >= maxDepth {
		return 0, fmt.Errorf("a variant is nested more than %d deep", maxDepth)
	}
	if len(v.data) < 2 || isLarge && len(v.data) < shortestLarge {
		return 0, errDamaged
	}
	var items Items
	items.load(v)
	if items.Len > len(v.data) || items.values > len(v.data) || items.offset(items.Len) > len(v.data)-items.values {
		return 0, errDamaged
	}
	values, names := v.data[items.values:][:items.offset(items.Len)], v.metadata.count()
	// Items that overlap could spell a value far larger than its bytes, so together they may take no more than there are.
	unused := len(values)
	for i := range items.Len {
		if items.offset(i) > len(values) || items.idWidth > 0 && items.id(i) >= names {
			return 0, errDamaged
		}
		size, err := Value{v.metadata, values[items.offset(i):]}.checkedSize(depth + 1)
		if err != nil {
			return 0, err
		}
		if unused -= size; unused < 0 {
			return 0, errDamaged
		}
	}
	return items.values + len(values), nil
}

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
	case v.shape().countWidth > 0:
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
		if scale := v.data[1]; v.primitive() != encoding.PrimitiveDecimal16 {
			return scale <= columnar.MaxPrecision
		}
		unscaled, scale := v.storedDecimal()
		return scale <= columnar.MaxPrecision && unscaled.Fits(columnar.MaxPrecision)
	case v.primitive() == encoding.PrimitiveTime:
		return readBits(v.payload()) < temporal.MicrosPerDay
	default:
		return true
	}
}

func (v Value) checkItems(depth int) (int, error) {
	if depth >= maxDepth {
		return 0, fmt.Errorf("a variant is nested more than %d deep", maxDepth)
	}
	data, shape := v.data, v.shape()
	idsAt, idWidth, offsetWidth := 1+int(shape.countWidth), int(shape.idWidth), int(shape.offsetWidth)
	if len(data) < idsAt {
		return 0, errDamaged
	}
	count := readUint(data, 1, idsAt-1)
	offsetsAt := idsAt + count*idWidth
	valuesAt := offsetsAt + (count+1)*offsetWidth
	if count > len(data) || valuesAt > len(data) {
		return 0, errDamaged
	}
	length := readUint(data, valuesAt-offsetWidth, offsetWidth)
	if length > len(data)-valuesAt {
		return 0, errDamaged
	}
	for at, names := idsAt, v.metadata.count(); at < offsetsAt; at += idWidth {
		if readUint(data, at, idWidth) >= names {
			return 0, errDamaged
		}
	}
	// Items that overlap could spell a value far larger than its bytes, so together they may take no more than there are.
	values, unused := data[valuesAt:][:length], length
	for at := offsetsAt; at < valuesAt-offsetWidth; at += offsetWidth {
		start := readUint(data, at, offsetWidth)
		if start >= length {
			return 0, errDamaged
		}
		item := &shapes[values[start]]
		size := int(item.size)
		if !item.alwaysValid {
			var err error
			if size, err = (Value{v.metadata, values[start:]}).checkedSize(depth + 1); err != nil {
				return 0, err
			}
		}
		if unused -= size; unused < 0 || size > length-start {
			return 0, errDamaged
		}
	}
	return valuesAt + length, nil
}

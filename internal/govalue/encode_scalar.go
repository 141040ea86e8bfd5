package govalue

import (
	"database/sql/driver"
	"encoding"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/sqlerr"
)

// defaultDecimal is the type that Spark gives to a decimal of unstated precision.
var defaultDecimal = columnar.Decimal(38, 18)

// Unsigned integers take the next wider type, as they do when Spark reads them from Parquet.
var numberEncoders = map[reflect.Kind]*Encoder{
	reflect.Bool:    {columnar.Boolean, encodeBools},
	reflect.Int8:    encodeNumbers[int8, int8](columnar.TinyInt),
	reflect.Int16:   encodeNumbers[int16, int16](columnar.SmallInt),
	reflect.Int32:   encodeNumbers[int32, int32](columnar.Int),
	reflect.Int64:   encodeNumbers[int64, int64](columnar.BigInt),
	reflect.Int:     encodeNumbers[int, int64](columnar.BigInt),
	reflect.Uint8:   encodeNumbers[uint8, int16](columnar.SmallInt),
	reflect.Uint16:  encodeNumbers[uint16, int32](columnar.Int),
	reflect.Uint32:  encodeNumbers[uint32, int64](columnar.BigInt),
	reflect.Uint64:  encodeUnsigned[uint64](),
	reflect.Uint:    encodeUnsigned[uint](),
	reflect.Float32: encodeNumbers[float32, float32](columnar.Float),
	reflect.Float64: encodeNumbers[float64, float64](columnar.Double),
}

func encodeScalar(t reflect.Type, option string) (*Encoder, error) {
	switch {
	case option != "":
		return encodeTagged(t, option)
	case t == timeType:
		return encodeTime(columnar.Timestamp), nil
	case t == calendarType:
		return encodeEach(columnar.CalendarInterval, func(i *temporal.CalendarInterval) (decimal.Int128, error) { return i.Bits(), nil }), nil
	case t == numberType:
		return encodeDecimal(t, defaultDecimal)
	case t == durationType:
		return encodeEach(columnar.DayTime, func(d *time.Duration) (int64, error) { return d.Microseconds(), nil }), nil
	case numberEncoders[t.Kind()] != nil:
		return numberEncoders[t.Kind()], nil
	case t.Kind() == reflect.String:
		return &Encoder{columnar.String, encodeStrings}, nil
	case implements(t, marshalerType, valuerType):
		return encodeAsText(t), nil
	case isBytes(t):
		return &Encoder{columnar.Binary, encodeBytes}, nil
	}
	return nil, unsupported("No column type holds the Go type %s.", t)
}

// encodeTagged serves a field whose tag gives the column's type.
func encodeTagged(t reflect.Type, option string) (*Encoder, error) {
	switch to, err := ddl.ParseType(option); {
	case err != nil:
	case to.Kind == columnar.KindDecimal:
		return encodeDecimal(t, to)
	case t == timeType && (to.IsDatetime() || to.Kind == columnar.KindTime):
		return encodeTime(to), nil
	case t == durationType && to.Kind == columnar.KindTime:
		return encodeSinceMidnight(to), nil
	}
	return nil, unsupported("The tag's type %q is not for a %s. Tags take variant, decimal(p,s), for a time.Time a date, time or timestamp type, "+
		"and for a time.Duration a time.", option, t)
}

type goInteger interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func encodeNumbers[From goInteger | columnar.Floating, To columnar.Number](t *columnar.Type) *Encoder {
	return &Encoder{t, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out := columnar.Alloc[To](a, src.n)
		for i := range out {
			out[i] = To(*(*From)(src.at(i)))
		}
		return columnar.Of(a, t, out), nil
	}}
}

func encodeBools(a *columnar.Arena, src places) (*columnar.Vector, error) {
	out := columnar.Alloc[bool](a, src.n)
	for i := range out {
		out[i] = *(*bool)(src.at(i))
	}
	return columnar.Of(a, columnar.Boolean, out), nil
}

func encodeStrings(a *columnar.Arena, src places) (*columnar.Vector, error) {
	out := columnar.NewTextWriter(a, columnar.String, src.n)
	for i := range src.n {
		out.Set(i, *(*string)(src.at(i)))
	}
	return out.Vector(), nil
}

func encodeBytes(a *columnar.Arena, src places) (*columnar.Vector, error) {
	out, valid := columnar.NewTextWriter(a, columnar.Binary, src.n), a.AllValid(src.n)
	for i := range src.n {
		if bytes := *(*[]byte)(src.at(i)); bytes != nil {
			out.SetBytes(i, bytes)
		} else {
			valid.Clear(i)
		}
	}
	return out.Vector().Masked(a, valid), nil
}

// encodeEach serves the types whose conversion costs more than a call.
func encodeEach[From any, To columnar.Fixed](t *columnar.Type, convert func(*From) (To, error)) *Encoder {
	return &Encoder{t, func(a *columnar.Arena, src places) (_ *columnar.Vector, err error) {
		out := columnar.Alloc[To](a, src.n)
		for i := range out {
			if out[i], err = convert((*From)(src.at(i))); err != nil {
				return nil, failAt(i, sqlerr.CastOverflow, "%v", err)
			}
		}
		return columnar.Of(a, t, out), nil
	}}
}

func encodeUnsigned[From uint | uint64]() *Encoder {
	return encodeEach(columnar.Decimal(20, 0), func(n *From) (decimal.Int128, error) { return decimal.Int128{Lo: uint64(*n)}, nil })
}

// encodeDecimal takes a decimal.Number, or any type that can spell itself, such as another library's decimal.
func encodeDecimal(t reflect.Type, to *columnar.Type) (*Encoder, error) {
	if t != numberType && t.Kind() != reflect.String && !implements(t, marshalerType, valuerType) {
		return nil, unsupported("A %s cannot be made of the Go type %s.", to, t)
	}
	read := func(p unsafe.Pointer) (decimal.Number, bool, error) {
		if t == numberType {
			return *(*decimal.Number)(p), true, nil
		}
		text, ok, err := textOf(reflect.NewAt(t, p))
		if !ok || err != nil {
			return decimal.Number{}, false, err
		}
		n, err := decimal.ParseNumber(text)
		return n, true, err
	}
	return &Encoder{to, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out := columnar.New(a, to, src.n)
		for i := range src.n {
			n, present, err := read(src.at(i))
			if err != nil {
				return nil, failAt(i, sqlerr.CastInvalidInput, "%v", err)
			}
			if !present {
				out.SetNull(a, i)
			}
			x, exact := rescaleExactly(n.Unscaled, n.Scale, to.Scale)
			switch {
			case !exact || !x.Fits(to.Precision):
				return nil, failAt(i, sqlerr.CastOverflow, "%s does not fit a %s", n, to)
			case to.Storage() == columnar.StoreInt64:
				columnar.Values[int64](out)[i] = x.Int64()
			default:
				columnar.Values[decimal.Int128](out)[i] = x
			}
		}
		return out, nil
	}}, nil
}

func rescaleExactly(x decimal.Int128, from, to int) (decimal.Int128, bool) {
	y, fits := x.Rescale(from, to)
	back, _ := y.Rescale(to, from)
	return y, fits && back == x
}

func encodeAsText(t reflect.Type) *Encoder {
	return &Encoder{columnar.String, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out, valid := columnar.NewTextWriter(a, columnar.String, src.n), a.AllValid(src.n)
		for i := range src.n {
			text, present, err := textOf(reflect.NewAt(t, src.at(i)))
			if err != nil {
				return nil, failAt(i, sqlerr.CastInvalidInput, "%v", err)
			}
			if out.Set(i, text); !present {
				valid.Clear(i)
			}
		}
		return out.Vector().Masked(a, valid), nil
	}}
}

// textOf spells the value that a pointer points to.
func textOf(pointer reflect.Value) (text string, present bool, err error) {
	switch v := pointer.Interface().(type) {
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		return string(text), true, err
	case driver.Valuer:
		value, err := v.Value()
		if bytes, ok := value.([]byte); ok {
			value = string(bytes)
		}
		return fmt.Sprint(value), value != nil, err
	default:
		return pointer.Elem().String(), true, nil
	}
}

// Scalar returns a Go value as a frozen vector of one row. Like a number in SQL text, an int takes 32 bits if it
// fits them, and a decimal the digits that it has.
func Scalar(value any) (*columnar.Vector, error) {
	switch v := value.(type) {
	case nil:
		return columnar.NullScalar(columnar.Void), nil
	case int:
		if v == int(int32(v)) {
			value = int32(v)
		}
	case decimal.Number:
		scale := min(max(v.Scale, 0), columnar.MaxPrecision)
		precision := min(max(v.Unscaled.Digits()-min(v.Scale, 0), scale), columnar.MaxPrecision)
		e, _ := encodeDecimal(numberType, columnar.Decimal(precision, scale))
		return e.one(reflect.ValueOf(v))
	}
	e, err := NewEncoder(reflect.TypeOf(value))
	if err != nil {
		return nil, err
	}
	return e.one(reflect.ValueOf(value))
}

func (e *Encoder) one(value reflect.Value) (_ *columnar.Vector, err error) {
	defer sqlerr.Recover(&err)
	slice := MakeSlice(value.Type(), 1)
	slice.Index(0).Set(value)
	v, err := e.Encode(nil, slice)
	if err != nil {
		return nil, err
	}
	v.Frozen = true
	return v, nil
}

package govalue

import (
	stdjson "encoding/json"
	"reflect"
	"slices"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/variant"
	"github.com/glintdf/glint/sqlerr"
)

var rawJSONType = reflect.TypeFor[stdjson.RawMessage]()

// variants gives bytes the JSON text, and a string what CAST would. Any other Go type is unmarshalled from the JSON.
func (d decoding) variants(to reflect.Type) decodeFunc {
	zone := temporal.ZoneOf(d.zone)
	decode := func(_ *columnar.Arena, v *columnar.Vector, dst places) error {
		var text []byte
		for i := range v.Len {
			value, place := variant.At(v, i), reflect.NewAt(to, dst.at(i))
			text = display.AppendVariant(text[:0], value, zone)
			switch {
			case isBytes(to):
				place.Elem().SetBytes(slices.Clone(text))
			case to.Kind() == reflect.String && text[0] != '"':
				place.Elem().SetString(string(text))
			case value.IsNull() && to.Kind() != reflect.Map && to.Kind() != reflect.Slice:
				return failAt(i, sqlerr.UnexpectedNull, "the Go type %s cannot hold a variant's null; cast the column first", to)
			default:
				if err := json.Unmarshal(text, place.Interface()); err != nil {
					return failAt(i, sqlerr.CastInvalidInput, "%v", err)
				}
			}
		}
		return nil
	}
	if to.Kind() == reflect.Map || to.Kind() == reflect.Slice {
		return skipNulls(decode)
	}
	return refuseNulls(to, decode)
}

// encodeVariant makes a variant of the JSON that a Go value marshals to.
func encodeVariant(t reflect.Type) *Encoder {
	canBeNil := t.Kind() == reflect.Map || t.Kind() == reflect.Slice || t.Kind() == reflect.Interface
	return &Encoder{columnar.Variant, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out, valid, builder := columnar.NewTextWriter(a, columnar.Variant, src.n), a.AllValid(src.n), variant.NewBuilder()
		for i := range src.n {
			value := reflect.NewAt(t, src.at(i))
			if canBeNil && value.Elem().IsNil() {
				valid.Clear(i)
				continue
			}
			text, err := json.Marshal(value.Interface())
			if err == nil {
				text, err = builder.FromJSON(text)
			}
			if err != nil {
				return nil, failAt(i, sqlerr.CastInvalidInput, "%v", err)
			}
			out.SetBytes(i, text)
		}
		return out.Vector().Masked(a, valid), nil
	}}
}

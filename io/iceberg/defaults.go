package iceberg

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io/files"
)

func isNull(text json.RawMessage) bool { return len(text) == 0 || string(text) == "null" }

// collectInitial adds the initial default of each field inside a type that has one.
func (t *fieldType) collectInitial(into map[int32]*columnar.Vector) error {
	if t == nil {
		return nil
	}
	for _, f := range t.Fields {
		if err := f.Type.collectInitial(into); err != nil {
			return err
		}
		if isNull(f.Initial) {
			continue
		}
		stored, err := f.Type.stored()
		if err != nil {
			return err
		}
		value := columnar.NewBuilder(visible(stored))
		if err := f.Type.appendJSON(value, f.Initial); err != nil {
			return fmt.Errorf("the default of `%s` is not valid: %w", f.Name, err)
		}
		into[f.ID] = value.Finish()
	}
	return errors.Join(t.Element.collectInitial(into), t.Key.collectInitial(into), t.Value.collectInitial(into))
}

// appendJSON reads a value in the specification's JSON serialization.
func (t *fieldType) appendJSON(to *columnar.Builder, text json.RawMessage) error {
	if isNull(text) {
		to.AppendNull()
		return nil
	}
	var err error
	switch to.Type().Kind {
	case columnar.KindStruct:
		err = t.appendFields(to, text)
	case columnar.KindArray:
		err = t.appendElements(to.Child(0), text)
	case columnar.KindMap:
		err = t.appendEntries(to.Child(0), text)
	default:
		return appendPrimitive(to, text)
	}
	if err == nil {
		to.EndRow()
	}
	return err
}

func (t *fieldType) appendFields(to *columnar.Builder, text json.RawMessage) error {
	var byID map[string]json.RawMessage
	err := json.Unmarshal(text, &byID)
	for i, f := range t.Fields {
		value, given := byID[strconv.Itoa(int(f.ID))]
		if !given {
			value = f.Initial
		}
		err = errors.Join(err, f.Type.appendJSON(to.Child(i), value))
	}
	return err
}

func (t *fieldType) appendElements(to *columnar.Builder, text json.RawMessage) error {
	var elements []json.RawMessage
	err := json.Unmarshal(text, &elements)
	for _, element := range elements {
		err = errors.Join(err, t.Element.appendJSON(to, element))
	}
	return err
}

func (t *fieldType) appendEntries(to *columnar.Builder, text json.RawMessage) error {
	var entries struct{ Keys, Values []json.RawMessage }
	if err := json.Unmarshal(text, &entries); err != nil {
		return err
	}
	if len(entries.Keys) != len(entries.Values) {
		return errors.New("a map has not as many values as keys")
	}
	for i, key := range entries.Keys {
		if err := errors.Join(t.Key.appendJSON(to.Child(0), key), t.Value.appendJSON(to.Child(1), entries.Values[i])); err != nil {
			return err
		}
		to.EndRow()
	}
	return nil
}

func appendPrimitive(to *columnar.Builder, raw json.RawMessage) error {
	text := string(raw)
	if raw[0] == '"' {
		if err := json.Unmarshal(raw, &text); err != nil {
			return err
		}
	}
	var value *columnar.Vector
	switch typ := to.Type(); typ.Kind {
	case columnar.KindVoid, columnar.KindVariant: // whose only default is null
	case columnar.KindString:
		value = columnar.TextScalar(typ, text)
	case columnar.KindBinary:
		if decoded, err := hex.DecodeString(text); err == nil {
			value = columnar.TextScalar(typ, string(decoded))
		}
	default:
		value, _ = files.ParseValues(columnar.TextScalar(columnar.String, text), typ, temporal.UTC)
	}
	if value == nil || value.IsNull(0) {
		return fmt.Errorf("%s is no %v", raw, to.Type())
	}
	to.AppendRow(value, 0)
	return nil
}

package schema

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
)

// The footer's properties that Spark reads and writes.
const (
	sparkSchemaKey  = "org.apache.spark.sql.parquet.row.metadata"
	sparkVersionKey = "org.apache.spark.version"
	legacyDatesKey  = "org.apache.spark.legacyDateTime"
	legacyInt96Key  = "org.apache.spark.legacyINT96"
)

// An origin is what Spark noted in a file that it wrote.
type origin struct {
	// schema tells intervals from the plain integers that store them.
	schema *sparkType
	// Older versions counted days before 1582 by the Julian calendar.
	julian, julianInt96 bool
}

func originOf(properties []format.KeyValue) (o origin) {
	for _, p := range properties {
		switch p.Key {
		case sparkSchemaKey:
			if strings.Contains(p.Value, `"interval `) && json.Unmarshal([]byte(p.Value), &o.schema) != nil {
				o.schema = nil // the Parquet schema stands by itself
			}
		case sparkVersionKey:
			o.julian = o.julian || strings.HasPrefix(p.Value, "2.")
			o.julianInt96 = o.julianInt96 || strings.HasPrefix(p.Value, "2.") || strings.HasPrefix(p.Value, "3.0.")
		case legacyDatesKey:
			o.julian = true
		case legacyInt96Key:
			o.julianInt96 = true
		}
	}
	return o
}

// A sparkType is a type in Spark's JSON: a name, or an object if it is nested.
// A nil one says nothing.
type sparkType struct {
	name string
	sparkObject
}

type sparkObject struct {
	Type              string       `json:"type"`
	Fields            []sparkField `json:"fields,omitempty"`
	ElementType       *sparkType   `json:"elementType,omitempty"`
	ContainsNull      bool         `json:"containsNull,omitempty"`
	KeyType           *sparkType   `json:"keyType,omitempty"`
	ValueType         *sparkType   `json:"valueType,omitempty"`
	ValueContainsNull bool         `json:"valueContainsNull,omitempty"`
}

type sparkField struct {
	Name     string     `json:"name"`
	Type     *sparkType `json:"type"`
	Nullable bool       `json:"nullable"`
	Metadata struct{}   `json:"metadata"`
}

func (t *sparkType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	return json.Unmarshal(data, &t.sparkObject)
}

func (t *sparkType) MarshalJSON() ([]byte, error) {
	if t.name != "" {
		return json.Marshal(t.name)
	}
	return json.Marshal(t.sparkObject)
}

func (t *sparkType) field(i int) *sparkType {
	if t == nil || i >= len(t.Fields) {
		return nil
	}
	return t.Fields[i].Type
}

func (t *sparkType) element() *sparkType {
	switch {
	case t == nil:
		return nil
	case t.KeyType != nil:
		return &sparkType{sparkObject: sparkObject{Fields: []sparkField{{Type: t.KeyType}, {Type: t.ValueType}}}}
	default:
		return t.ElementType
	}
}

// interval returns the interval type that t names, or nil.
func (t *sparkType) interval() *columnar.Type {
	if t == nil || !strings.HasPrefix(t.name, "interval ") {
		return nil
	}
	for from := columnar.Year; from <= columnar.Second; from++ {
		for to := from; to <= columnar.Second; to++ {
			if interval := columnar.Interval(from, to); interval.String() == t.name && (from > columnar.Month || to <= columnar.Month) {
				return interval
			}
		}
	}
	return nil
}

var sparkNames = map[columnar.Kind]string{
	columnar.KindTinyInt: "byte", columnar.KindSmallInt: "short", columnar.KindInt: "integer", columnar.KindBigInt: "long",
	columnar.KindVoid: "integer", // Spark reads no Parquet column as void
}

func toSpark(t *columnar.Type) *sparkType {
	var object sparkObject
	switch t.Kind {
	case columnar.KindArray:
		object = sparkObject{Type: "array", ElementType: toSpark(t.Elem), ContainsNull: true}
	case columnar.KindMap:
		object = sparkObject{Type: "map", KeyType: toSpark(t.Key()), ValueType: toSpark(t.Value()), ValueContainsNull: true}
	case columnar.KindStruct:
		object.Type = "struct"
		for _, f := range t.Fields {
			object.Fields = append(object.Fields, sparkField{Name: f.Name, Type: toSpark(f.Type), Nullable: true})
		}
	default:
		return &sparkType{name: cmp.Or(sparkNames[t.Kind], t.String())}
	}
	return &sparkType{sparkObject: object}
}

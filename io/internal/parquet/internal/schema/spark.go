package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
)

// The footer's properties that Spark reads and writes.
const (
	sparkSchemaKey  = "org.apache.spark.sql.parquet.row.metadata"
	sparkVersionKey = "org.apache.spark.version"
	legacyDatesKey  = "org.apache.spark.legacyDateTime"
	legacyInt96Key  = "org.apache.spark.legacyINT96"
)

// glintSchemaKey holds a schema in Spark's JSON that has a type which Spark would refuse to find in a Parquet file.
const glintSchemaKey = "glint.schema"

// An origin is what the writer noted in a file's footer.
type origin struct {
	// schemas tell intervals from the plain integers that store them.
	schemas hint
	// Older versions of Spark counted days before 1582 by the Julian calendar.
	julian, julianInt96 bool
}

func originOf(properties []format.KeyValue) (o origin) {
	for _, p := range properties {
		switch p.Key {
		case sparkSchemaKey:
			if o.schemas.spark == nil {
				o.schemas.spark = parseSparkSchema(p.Value)
			}
		case glintSchemaKey:
			o.schemas.spark = parseSparkSchema(p.Value)
		case arrowSchemaKey:
			o.schemas.arrow = parseArrowSchema(p.Value)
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

// parseSparkSchema returns nil if the text is damaged, or tells nothing that Parquet's schema does not.
func parseSparkSchema(text string) (t *sparkType) {
	if !strings.Contains(text, `"interval`) && !strings.Contains(text, `"time(`) && !strings.Contains(text, `"variant"`) {
		return nil
	}
	if json.Unmarshal([]byte(text), &t) != nil {
		return nil
	}
	return t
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
	if len(data) > 0 && data[0] == '"' {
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

// scalar returns the interval or time that t names, or nil.
func (t *sparkType) scalar() *columnar.Type {
	if t == nil || !strings.HasPrefix(t.name, "interval") && !strings.HasPrefix(t.name, "time(") {
		return nil
	}
	named, err := ddl.ParseType(t.name)
	if err != nil {
		return nil
	}
	return named
}

// sparkNames has the names that differ from SQL's. Spark reads no Parquet column as void, and nanoseconds only as a count.
var sparkNames = map[columnar.Kind]string{
	columnar.KindTinyInt: "byte", columnar.KindSmallInt: "short", columnar.KindInt: "integer", columnar.KindBigInt: "long",
	columnar.KindVoid: "integer", columnar.KindTimestampNanos: "long", columnar.KindTimestampNTZNanos: "long",
}

// describeInFooter returns the properties that give the types for which Parquet has no annotation, or Spark 4.0 reads none.
func describeInFooter(row *columnar.Type) (properties []format.KeyValue, err error) {
	add := func(key string, t *columnar.Type) {
		description, marshalErr := json.Marshal(toSpark(t))
		properties, err = append(properties, format.KeyValue{Key: key, Value: string(description)}), cmp.Or(err, marshalErr)
	}
	hasOwnPrecision := func(t *columnar.Type) bool {
		return t.Kind == columnar.KindTime && t.Precision < columnar.MicroPrecision
	}
	if row.Contains((*columnar.Type).IsInterval) || row.Contains(hasOwnPrecision) || row.Contains(columnar.Variant.Equal) {
		add(sparkSchemaKey, asSparkReads(row))
	}
	if row.Contains(columnar.CalendarInterval.Equal) {
		add(glintSchemaKey, row)
	}
	return properties, err
}

func asSparkReads(t *columnar.Type) *columnar.Type {
	if t.Kind == columnar.KindCalendarInterval {
		return calendarIntervalGroup
	}
	children := slices.Clone(t.Children())
	for i := range children {
		children[i].Type = asSparkReads(children[i].Type)
	}
	return t.WithChildren(children)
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

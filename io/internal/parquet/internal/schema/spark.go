package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/collation"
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
	isMentioned := func(word string) bool { return strings.Contains(text, word) }
	if !slices.ContainsFunc([]string{`"interval`, `"time(`, `"variant"`, `"__COLLATIONS"`}, isMentioned) || json.Unmarshal([]byte(text), &t) != nil {
		return nil
	}
	return t
}

// A sparkType is a type in Spark's JSON: a name, or an object if it is nested.
// A nil one says nothing.
type sparkType struct {
	name      string
	collation string // of a string. The JSON has it in the nearest field.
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
	Metadata struct {
		// Collations has such entries as "tags.element": "icu.de_CI".
		Collations map[string]string `json:"__COLLATIONS,omitempty"`
	} `json:"metadata"`
}

// eachScalar visits the types that are in t and in no field of a struct, each with its path.
func (t *sparkType) eachScalar(path string, visit func(path string, scalar *sparkType)) {
	switch {
	case t == nil:
	case t.name != "":
		visit(path, t)
	default:
		t.ElementType.eachScalar(path+".element", visit)
		t.KeyType.eachScalar(path+".key", visit)
		t.ValueType.eachScalar(path+".value", visit)
	}
}

func (t *sparkType) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	err := json.Unmarshal(data, &t.sparkObject)
	for _, f := range t.Fields {
		f.Type.eachScalar(f.Name, func(path string, scalar *sparkType) {
			_, scalar.collation, _ = strings.Cut(f.Metadata.Collations[path], ".")
		})
	}
	return err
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

// stringType returns the type of a column of text. It compares bytes unless t has a collation that Glint knows.
func (t *sparkType) stringType() *columnar.Type {
	if t != nil && t.collation != "" {
		if c, err := collation.Parse(t.collation); err == nil {
			return c.Type()
		}
	}
	return columnar.String
}

// sparkNames has the names that differ from SQL's. Spark reads no Parquet column as void, and nanoseconds only as a count.
var sparkNames = map[columnar.Kind]string{
	columnar.KindTinyInt: "byte", columnar.KindSmallInt: "short", columnar.KindInt: "integer", columnar.KindBigInt: "long",
	columnar.KindString: "string", columnar.KindVoid: "integer", columnar.KindTimestampNanos: "long", columnar.KindTimestampNTZNanos: "long",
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
	if row.Contains((*columnar.Type).IsInterval) || row.Contains(hasOwnPrecision) || row.Contains(columnar.Variant.Equal) || row.IsCollated() {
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
			object.Fields = append(object.Fields, toSparkField(f))
		}
	default:
		return &sparkType{name: cmp.Or(sparkNames[t.Kind], t.String()), collation: t.Collation}
	}
	return &sparkType{sparkObject: object}
}

func toSparkField(f columnar.Field) sparkField {
	field := sparkField{Name: f.Name, Type: toSpark(f.Type), Nullable: true}
	field.Metadata.Collations = map[string]string{}
	field.Type.eachScalar(f.Name, func(path string, scalar *sparkType) {
		switch c, err := collation.Parse(scalar.collation); {
		case err != nil:
		case c.IsLinguistic:
			field.Metadata.Collations[path] = "icu." + scalar.collation
		default:
			field.Metadata.Collations[path] = "spark." + scalar.collation
		}
	})
	return field
}

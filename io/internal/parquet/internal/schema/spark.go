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
	"github.com/glintdf/glint/internal/sparkjson"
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
func parseSparkSchema(text string) *sparkjson.Type {
	isMentioned := func(word string) bool { return strings.Contains(text, word) }
	if !slices.ContainsFunc([]string{`"interval`, `"time(`, `"variant"`, `"__COLLATIONS"`}, isMentioned) {
		return nil
	}
	t, err := sparkjson.Parse(text)
	if err != nil {
		return nil
	}
	return t
}

// sparkScalar returns the interval or time that Spark's schema names, or nil.
func (h hint) sparkScalar() *columnar.Type {
	t := h.spark
	if t == nil || !strings.HasPrefix(t.Name, "interval") && !strings.HasPrefix(t.Name, "time(") {
		return nil
	}
	named, err := ddl.ParseType(t.Name)
	if err != nil {
		return nil
	}
	return named
}

// stringType returns the type of a column of text. It compares bytes unless Spark's schema has a collation that Glint knows.
func (h hint) stringType() *columnar.Type {
	if h.spark != nil && h.spark.Collation != "" {
		if c, err := collation.Parse(h.spark.Collation); err == nil {
			return c.Type()
		}
	}
	return columnar.String
}

// describeInFooter returns the properties that give the types for which Parquet has no annotation, or Spark 4.0 reads none.
func describeInFooter(row *columnar.Type) (properties []format.KeyValue, err error) {
	add := func(key string, t *columnar.Type) {
		description, marshalErr := json.Marshal(sparkjson.Of(t))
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

// asSparkReads replaces the types that Spark reads from no Parquet column by those that store them.
func asSparkReads(t *columnar.Type) *columnar.Type {
	switch t.Kind {
	case columnar.KindCalendarInterval:
		return calendarIntervalGroup
	case columnar.KindVoid:
		return columnar.Int
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		return columnar.BigInt
	}
	children := slices.Clone(t.Children())
	for i := range children {
		children[i].Type = asSparkReads(children[i].Type)
	}
	return t.WithChildren(children)
}

package sparkjson_test

import (
	"encoding/json"
	"testing"

	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/sparkjson"
)

const nested = `{"type":"struct","fields":[{"name":"n","type":"long","nullable":true,"metadata":{}},{"name":"tags","type":{"type":"map","keyType":"decimal(5,2)",` +
	`"valueType":{"type":"array","elementType":"string","containsNull":true},"valueContainsNull":true},"nullable":true,` +
	`"metadata":{"__COLLATIONS":{"tags.value.element":"spark.UTF8_LCASE"}}}]}`

func TestBothWays(t *testing.T) {
	typ, err := ddl.ParseType("struct<n: bigint, tags: map<decimal(5,2), array<string COLLATE UTF8_LCASE>>>")
	if err != nil {
		t.Fatal(err)
	}
	if text, err := json.Marshal(sparkjson.Of(typ)); string(text) != nested {
		t.Errorf("got %s, %v", text, err)
	}
	parsed, err := sparkjson.Parse(nested)
	if err != nil || parsed.Fields[1].Type.ValueType.ElementType.Collation != "UTF8_LCASE" {
		t.Errorf("got %+v, %v", parsed, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(nested)
	f.Add(`{"type":"struct","fields":[{"type":null,"metadata":{"__COLLATIONS":1}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := sparkjson.Parse(text); err == nil && json.Valid([]byte(text)) {
			if _, err := json.Marshal(parsed); err != nil {
				t.Error(err)
			}
		}
	})
}

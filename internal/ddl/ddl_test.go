package ddl

import (
	"errors"
	"testing"

	"github.com/glintdf/glint/sqlerr"
)

var types = map[string]string{
	"LONG":                                "bigint",
	"dec":                                 "decimal(10,0)",
	"array<array<map<int,varchar(3)>>>":   "array<array<map<int,string>>>",
	"interval day to second":              "interval day to second",
	"a INT NOT NULL, `b c`: STRUCT<>":     "struct<a:int,b c:struct<>>",
	"interval date, map string COMMENT''": "struct<interval:date,map:string>",
}

func TestParseType(t *testing.T) {
	for text, want := range types {
		if got, err := ParseType(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseSchema(t *testing.T) {
	for _, text := range []string{"id long, struct array<int>", "STRUCT<id: BIGINT, struct: ARRAY<INT>>"} {
		if got, err := ParseSchema(text); err != nil || got.String() != "id bigint, struct array<int>" {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if _, err := ParseSchema("int"); !errors.Is(err, sqlerr.ParseSyntax) {
		t.Errorf("a type is no schema, but got %v", err)
	}
}

func FuzzParseType(f *testing.F) {
	for text := range types {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseType(text)
		if _, named := errors.AsType[*sqlerr.Error](err); named == (got != nil) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

package jsoncodec

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"
	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

var defaults = ReadOptions(io.NewOptions(nil), temporal.UTC)

// check holds a strict parser, whose predictions come from earlier texts, equal to two other decoders.
func check(t rapid.TB, p *Parser, text string) {
	v, ok := p.Parse(text)
	ok = ok && p.skipSpace(v.end) == len(text)
	if ok != jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(utf8.ValidString(text))) && !strings.Contains(p.fault, "nested") {
		t.Fatalf("%q: valid is %t (%s)", text, ok, p.fault)
	}
	var got, want any
	if !ok || json.Unmarshal([]byte(text), &want) != nil {
		return
	}
	if err := json.Unmarshal(v.AppendJSON(nil), &got); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(walk(v), want) {
		t.Fatalf("%q was rewritten as %s and walked as %v", text, v.AppendJSON(nil), walk(v))
	}
}

func walk(v Value) (out any) {
	switch {
	case v.IsString():
		return string(v.AppendText(nil))
	case v.IsObject():
		members := map[string]any{}
		for key, member := range v.Members() {
			members[string(key)] = walk(member)
		}
		return members
	case v.IsArray():
		elements := []any{}
		for element := range v.Elements() {
			elements = append(elements, walk(element))
		}
		return elements
	}
	if err := json.Unmarshal(v.AppendText(nil), &out); err != nil {
		return err
	}
	return out
}

func drawValue(t *rapid.T, depth int) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "token") }
	kind := pick("{", "[", "")
	if depth == 0 || kind == "" {
		return pick(`null`, `true`, `false`, `0`, `-1.5e3`, `12.25`, `12345678901234567890`, `""`, `"é\n\ud83d\ude42"`, `"`+strings.Repeat("x", 70)+`"`) + pick("", "", " ")
	}
	items := make([]string, rapid.IntRange(0, 3).Draw(t, "items"))
	for i := range items {
		if kind == "{" {
			items[i] = pick(`"a":`, `"b" : `, `"a key of more than 16 bytes":`, `"a key of more than 16 Bytes":`, `"\u0061":`)
		}
		items[i] += drawValue(t, depth-1)
	}
	return kind + pick("", "", "\n ") + strings.Join(items, pick(",", ", ")) + string(kind[0]+2)
}

func TestScannerAgreesWithOtherDecoders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &Parser{scanner: newScanner(Syntax{})}
		for range 10 {
			text := drawValue(t, 3)
			check(t, p, text)
			at := rapid.IntRange(0, len(text)-1).Draw(t, "at")
			check(t, p, text[:at]+rapid.SampledFrom([]string{"", ",", "}", "]", `"`, "0", "\\", "\x00"}).Draw(t, "damage")+text[at+1:])
		}
	})
}

func FuzzScanner(f *testing.F) {
	f.Add(`{"a":[1,2.5e-1,{"b":null}],"c":"\u00e9"}`, `{"a":[],"c":true}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		p := &Parser{scanner: newScanner(Syntax{})}
		check(t, p, first)
		check(t, p, second)
	})
}

// The expected values are those of Spark's from_json.
func TestTextDecoder(t *testing.T) {
	for _, c := range []struct{ typ, texts, want string }{
		{"a INT, b STRING", `{"a":"1","b":2}|{"a":1.5,"b":1.50}|{"a":3000000000,"b":[1, 2]}|| |null|[1]|{'a':7} x|{"a":1,"b":`,
			`{"a":null,"b":"2"}|{"a":null,"b":"1.5"}|{"a":null,"b":"[1,2]"}|NULL|NULL|{"a":null,"b":null}|{"a":null,"b":null}|{"a":7,"b":null}|{"a":null,"b":null}`},
		{"ARRAY<INT>", `[1,null,3]|[]|[1,"x"]|[1|[4]`, `[1,null,3]|[]|NULL|NULL|[4]`},
		{"ARRAY<STRUCT<a: DOUBLE>>", `{"a":1}|[{"a":"q"},{"a":2}]|{"a"`, `[{"a":1.0}]|[{"a":null},{"a":2.0}]|NULL`},
		{"MAP<STRING, INT>", `{"k":"q","l":1}|{"l":1}`, `NULL|{"l":1}`},
		{"a INT, _corrupt_record STRING", `{"a":"x"}|{"a":1}`, `{"a":null,"_corrupt_record":"{"a":"x"}"}|{"a":1,"_corrupt_record":null}`},
	} {
		typ, err := ddl.ParseType(c.typ)
		if err != nil {
			t.Fatal(err)
		}
		texts := columnar.NewBuilder(columnar.String)
		for text := range strings.SplitSeq(c.texts, "|") {
			texts.AppendText(text)
		}
		decoder := NewTextDecoder(typ, defaults, textcodec.Tolerance{Mode: textcodec.Permissive, CorruptColumn: "_corrupt_record"})
		for range 2 {
			if v, err := decoder.Decode(nil, texts.Vector(nil)); err != nil || strings.Join(vectortest.Texts(v), "|") != c.want {
				t.Errorf("%s: got %s and %v", c.typ, vectortest.Texts(v), err)
			}
		}
		if _, err := NewTextDecoder(typ, defaults, textcodec.Tolerance{Mode: textcodec.FailFast}).Decode(nil, texts.Vector(nil)); !errors.Is(err, sqlerr.MalformedRecord) {
			t.Errorf("%s, failing fast: got %v", c.typ, err)
		}
	}
}

// The expected types are those of Spark's schema_of_json.
func TestInferText(t *testing.T) {
	for text, want := range map[string]string{
		`{"b":[1,2.5],"a":{"x":null},"c":12345678901234567890}`: "struct<a:struct<x:string>,b:array<double>,c:decimal(20,0)>",
		`[{"a":{}},{"b":[],"e":[{"x":1},2]}]`:                   "array<struct<b:array<string>,e:array<string>>>",
		`{}`:                                                    "struct<>",
		`1`:                                                     "bigint",
	} {
		if got, err := InferText(text, defaults); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v and %v", text, got, err)
		}
	}
}

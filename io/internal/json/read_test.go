package json_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/io"
	. "github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/tabletest"
)

func TestInference(t *testing.T) {
	const many = 30_000
	Run(t, "json", []Case{
		{Name: "a field in the last record", File: strings.Repeat(`{"a":1}`+"\n", many) + `{"a":2,"b":7}`,
			Want: "a bigint, b bigint\n" + strings.Repeat("1|NULL\n", many) + "2|7"},
		{Name: "a field in one file", File: `{"z":1}`, More: []string{`{"b":7,"z":2.5}`, `{"z":3}`}, Want: "z double, b bigint\n1.0|NULL\n2.5|7\n3.0|NULL"},
		{Name: "beyond 64 bits", File: `{"id":9223372036854775808}{"id":-1}`, Want: "id decimal(20,0)\n9223372036854775808\n-1"},
		{Name: "just 64 bits", File: `{"id":-9223372036854775808}`, Want: "id bigint\n-9223372036854775808"},
		{Name: "beyond 38 digits", File: `{"id":` + strings.Repeat("12345", 8) + `}`, Want: "id string\n" + strings.Repeat("12345", 8)},
		{Name: "an integer beyond a double", File: `{"id":9007199254740993}`, More: []string{`{"id":1.0}`}, Want: "id decimal(17,1)\n9007199254740993.0\n1.0"},
		{Name: "a long fraction", File: `{"x":[0.12345678901234567891,-250]}`, Want: "x array<decimal(23,20)>\n[0.12345678901234567891,-250.00000000000000000000]"},
		{Name: "doubles", File: `{"x":[0.30000000000000004,1e300,9007199254740992]}`, Want: "x array<double>\n[0.30000000000000004,1.0E300,9.007199254740992E15]"},
		{Name: "no type for both", File: `{"x":[9007199254740993,1e3]}`, Want: "x array<string>\n" + `["9007199254740993","1e3"]`},
		{Name: "NaN as it is written", File: `{"x":[1.5,"NaN","-Infinity"],"y":[1,"NaN","Nan"]}`, Want: "x array<double>, y array<string>\n" + `[1.5,NaN,-Infinity]|["1","NaN","Nan"]`},
		{Name: "[] for an object", File: `{"o":{"n":3}}{"o":[ ]}`, Want: "o struct<n:bigint>\n" + `{"n":3}` + "\nNULL"},
		{Name: "{} for an array", File: `{"t":{}}{"t":[3]}`, Want: "t array<bigint>\n[]\n[3]"},
		{Name: "the corrupt column on a clean day", File: `{"a":1}`, Options: Options{"mode": "PERMISSIVE"}, Want: "a bigint, _corrupt_record string\n1|NULL"},
		{Name: "a number in quotes", File: `{"n":"30"}`, Want: "n string\n30"},
		{Name: "empty arrays first", File: strings.Repeat(`{"t":[]}`+"\n", 99) + `{"t":["x"]}`, Want: "t array<string>\n" + strings.Repeat("[]\n", 99) + `["x"]`},
		{Name: "only empty objects", File: `{"z":{},"n":null}`, Want: "z string, n string\n{}|NULL"},
		{Name: "names that differ in case", File: `{"id":1,"Id":2}`, Want: "id bigint, Id bigint\n1|2"},
		{Name: "mixed kinds keep their text", File: "{\"a\":1.50}\n{\"a\":{\"b\": [1]}}\n{\"a\":\"x\"}\n{\"a\":true}", Want: "a string\n1.50\n{\"b\": [1]}\nx\ntrue"},
		{Name: "nesting", File: `{"a":[{"x":1},null,{"y":[[1],[]]}],"s":{"t":{"u":false}}}` + "\n" + `{"s":{"t":null}}`,
			Want: "a array<struct<x:bigint,y:array<array<bigint>>>>, s struct<t:struct<u:boolean>>\n" +
				`[{"x":1,"y":null},null,{"x":null,"y":[[1],[]]}]|{"t":{"u":false}}` + "\n" + `NULL|{"t":null}`},
		{Name: "the last of two keys wins", File: "{\"a\":1,\"t\":[1],\"a\":2,\"t\":[2,3]}\n{\"a\":3,\"t\":[4]}", Want: "a bigint, t array<bigint>\n2|[2,3]\n3|[4]"},
		{Name: "escapes", File: `{"\u00e9":"a\"\\\/\ud83d\ude42\ud83d!è"}`, Want: "é string\na\"\\/🙂\ufffd!è"},
		{Name: "Spark's extensions", File: `{'a':NaN,"b":-Infinity,"c":'it\'s "so"'}`, Want: "a double, b double, c string\nNaN|-Infinity|it's \"so\""},
		{Name: "extensions by option", File: "{a:007, /* } */ \"b\":\"\\q\t\"} // end",
			Options: Options{"allowComments": "true", "allowUnquotedFieldNames": "true", "allowNumericLeadingZeros": "true",
				"allowBackslashEscapingAnyCharacter": "true", "allowUnquotedControlChars": "true"}, Want: "a bigint, b string\n7|q\t"},
		{Name: "primitivesAsString", File: `{"a":[1.0],"b":null}`, Options: Options{"primitivesAsString": "true", "dropFieldIfAllNull": "true"}, Want: "a array<string>\n[\"1.0\"]"},
		{Name: "an empty file among others", File: "", More: []string{`{"a":1}`}, Want: "a bigint\n1"},
	})
}

func TestLayoutsGiveTheSameRows(t *testing.T) {
	const first, second = `{"b":1,"a":"]},\""}`, `{"b":2,"a":"y"}`
	const pretty = "{\n  \"b\": 2,\n  \"a\": \"y\"\n}"
	var utf16 strings.Builder
	for _, c := range []byte(first + "\n" + second) {
		utf16.Write([]byte{c, 0})
	}
	var cases []Case
	for name, file := range map[string]string{
		"lines":              first + "\n" + second + "\n",
		"BOM, CRLF, blanks":  "\ufeff\r\n" + first + "\r\n \r\n\r\n" + second + "\r\n\r\n",
		"one line":           first + " " + second,
		"array":              "[" + first + "," + second + "]",
		"arrays":             "[]\n[" + first + "]\n[" + second + "]\n",
		"pretty array":       "[\n" + first + ",\n" + pretty + "\n]\n",
		"pretty objects":     first + "\n" + pretty,
		"gzip":               Gzipped(first+"\n") + Gzipped(second),
		"gzip of an array":   Gzipped("\ufeff[" + first + "," + second + "]"),
		"zip":                Zipped("a.json", first+"\n"+second),
		"UTF-16 with a mark": "\xff\xfe" + utf16.String(),
	} {
		for _, schema := range []string{"", "b bigint, a string"} {
			cases = append(cases, Case{Name: name, File: file, Schema: schema, Want: "b bigint, a string\n1|]},\"\n2|y"})
		}
	}
	Run(t, "json", append(cases, Case{Name: "pretty only at the end", File: strings.Repeat(second+"\n", 9000) + pretty,
		Want: "b bigint, a string" + strings.Repeat("\n2|y", 9001)}))
}

func TestGivenSchemas(t *testing.T) {
	Run(t, "json", []Case{
		{Name: "scalars", Schema: "y tinyint, f float, n decimal(5,2), d date, t timestamp, z timestamp_ntz, b binary, i interval day",
			File: `{"y":-128,"f":"NaN","n":1.005,"d":"2024-02-29","t":"2024-02-29T10:00:00+02:00","z":"2024-02-29 10:00:00.5","b":"QUI=","i":"INTERVAL '2' DAY"}
{"n":"2.5","t":12,"other":{"x":[1]}}`,
			Want: "y tinyint, f float, n decimal(5,2), d date, t timestamp, z timestamp_ntz, b binary, i interval day\n" +
				"-128|NaN|1.01|2024-02-29|2024-02-29 08:00:00|2024-02-29 10:00:00.5|AB|2 00:00:00.000000000\n" +
				"NULL|NULL|2.50|NULL|1970-01-01 00:00:12|NULL|NULL|NULL"},
		{Name: "numbers in quotes", Schema: "n bigint, f double", File: `{"n":"-9007199254740993","f":"1.5"}`, Want: "n bigint, f double\n-9007199254740993|1.5"},
		{Name: "text in quotes", Schema: "n bigint", File: `{"n":"1,2"}`, Error: "is not a valid bigint"},
		{Name: "maps", Schema: "m map<string,array<int>>", File: "{\"m\":{\"k\":[1],\"\\n\":null}}\n{\"m\":{}}\n{}",
			Want: "m map<string,array<int>>\n{\"\n\":null,\"k\":[1]}\n{}\nNULL"},
		{Name: "a pattern and a zone", Schema: "t timestamp", File: `{"t":"01/02/2024 03"}`,
			Options: Options{"timestampFormat": "dd/MM/yyyy HH", "timeZone": "+01:00"}, Want: "t timestamp\n2024-02-01 02:00:00"},
		{Name: "too large", Schema: "y tinyint", File: "{}\n{\"y\":200}", Error: "line 2, column 6: the value \"200\" of `y` is not a valid tinyint"},
		{Name: "another kind", Schema: "s struct<t:array<int>>", File: `{"s":{"t":[1,"x"]}}`, Error: "\"x\" of `s.t` is not a valid int"},
		{Name: "Latin-1 by option", File: "{\"a\":\"\xe9\"}", Options: Options{"encoding": "ISO-8859-1"}, Want: "a string\né"},
	})
}

func TestMalformedRecordsAreErrors(t *testing.T) {
	var cases []Case
	for file, message := range map[string]string{
		"{\"a\":1}\n{\"a\":\n{\"a\":3}\n":  "data/a, line 2, column 6: the record is cut off: expected a value",
		"{\"a\":1}\n{\"é\":\"x":            "line 2, column 8: the record is cut off: expected the end of the string",
		`{"a":1,}`:                         "line 1, column 8: expected a field name in double quotes, found '}'",
		`{"a":1} x`:                        "column 9: expected an object, found 'x'",
		`{"a":01}`:                         "allowNumericLeadingZeros",
		"{\"a\":\"\xe9\"}":                 "the option encoding",
		"[{\"a\":1},\n{\"a\":2}":           "line 2, column 8: the file is cut off",
		"[{\"a\":1}\n{\"a\":2}]":           "line 2, column 1: expected ',' or ']'",
		`[{"a":1},]`:                       "expected an object",
		`[{"a":1},2]`:                      "expected an object",
		"[1,23":                            "the file is cut off",
		Gzipped(`{"a":1}`)[:20]:            "Cannot read data/a: the compressed data is cut off",
		"PK\x03\x04....":                   "zip archive",
		`{"a":` + strings.Repeat("[", 1e6): "nested more than 1000 deep",
	} {
		cases = append(cases, Case{Name: message, File: file, Error: message}, Case{Name: message, File: file, Schema: "unused int", Error: message})
	}
	var keys strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&keys, "{\"k%d\":1}\n", i)
	}
	cases = append(cases, Case{Name: "no mode for an encoding", File: "{\"a\":\"\xe9\"}", Error: "encoding", Never: "DROPMALFORMED"})
	Run(t, "json", append(cases, Case{Name: "unknown option", File: "{}", Options: Options{"multilines": "true"}, Error: "multiLine"}))
	if _, err := Open("json", nil, nil, keys.String()); err == nil || !strings.Contains(err.Error(), "more than 100000 distinct fields") {
		t.Errorf("too many keys: got %v", err)
	}
	if got, err := Read("json", Schema(t, "k100000 int"), nil, keys.String()); err != nil || !strings.HasSuffix(got, "NULL\n1") {
		t.Errorf("many keys with a schema: got %v", err)
	}
}

const damaged = "{\"a\":1,\"t\":[1]}\n{\"a\":2,\"new\":0,\"t\":[2,\r\n{\"a\":\"\\u0078\",\"t\":[3]}\n{\"a\":4,\"t\":[4]}"

func TestTolerantModes(t *testing.T) {
	Run(t, "json", []Case{
		{Name: "drop", File: damaged, Options: Options{"mode": "dropMalformed"}, Want: "a string, t array<bigint>\n1|[1]\nx|[3]\n4|[4]"},
		{Name: "keep", File: damaged, Options: Options{"mode": "permissive"},
			Want: "a string, t array<bigint>, _corrupt_record string\n1|[1]|NULL\nNULL|NULL|{\"a\":2,\"new\":0,\"t\":[2,\nx|[3]|NULL\n4|[4]|NULL"},
		{Name: "keep what fits", File: damaged, Schema: "bad string, a int, t array<int>", Options: Options{"mode": "permissive", "columnNameOfCorruptRecord": "bad"},
			Want: "bad string, a int, t array<int>\nNULL|1|[1]\n{\"a\":2,\"new\":0,\"t\":[2,|NULL|NULL\n{\"a\":\"\\u0078\",\"t\":[3]}|NULL|[3]\nNULL|4|[4]"},
		{Name: "drop from an array", File: "[{\"a\":1},\n{\"a\":\nx},{\"a\":3}]", Options: Options{"mode": "dropMalformed"}, Want: "a bigint\n1\n3"},
	})
}

func TestDroppedRecordsAreCountedWhateverIsSelected(t *testing.T) {
	table, err := Open("json", Schema(t, "a int, t array<int>"), Options{"mode": "DROPMALFORMED"}, damaged)
	if err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]io.Request{"[1],[4]": io.RequestAll(table.Schema()[1:]), ",": io.RequestAll(nil)} {
		dropped := 0
		request.Positions, request.Malformed = slices.Repeat([]int{1}, len(request.Schema)), func(n int) { dropped += n }
		if lines, err := tabletest.Read(table, request); err != nil || strings.Join(lines, ",") != want || dropped != 2 {
			t.Errorf("got %q with %d dropped and %v, want %s with 2", lines, dropped, err, want)
		}
	}
}

func TestScansOfSomeFields(t *testing.T) {
	const file = "{\"s\":{\"x\":1,\"y\":2},\"b\":3}\r\n\n{\"b\":4}\n{\"s\":{\"y\":5}}"
	for file, want := range map[string]string{file: `{"y":2},NULL,{"y":5}`, file + `{"s":{"y":6},"s":{"y":7}}`: `{"y":2},NULL,{"y":5},{"y":7}`} {
		table, err := Open("json", nil, nil, file)
		if err != nil {
			t.Fatal(err)
		}
		if lines, err := tabletest.Read(table, io.RequestAll(Schema(t, "s struct<y:bigint>"))); err != nil || strings.Join(lines, ",") != want {
			t.Errorf("got %q and %v, want %s", lines, err, want)
		}
		if lines, err := tabletest.Read(table, io.RequestAll(nil)); err != nil || len(lines) != strings.Count(want, ",")+1 {
			t.Errorf("counted %d rows of %s, and %v", len(lines), want, err)
		}
	}
}

func TestRecordsThatAreNotObjects(t *testing.T) {
	Run(t, "json", []Case{
		{Name: "numbers", File: "[3,5, 8]", Want: "value bigint\n3\n5\n8"},
		{Name: "many", File: "[" + strings.Repeat("1234567,", 20_000) + "1]", Want: "value bigint\n" + strings.Repeat("1234567\n", 20_000) + "1"},
		{Name: "strings", File: "[\n null,\n \"a,]\",\n \"\"\n]\n", Want: "value string\nNULL\na,]\n"},
		{Name: "arrays", File: "[[1,2],[],[3]]", Want: "value array<bigint>\n[1,2]\n[]\n[3]"},
		{Name: "an array to a line", File: "[1,2]\n[3]\n", Want: "value array<bigint>\n[1,2]\n[3]"},
		{Name: "a stated column", File: "[1,2]", Schema: "n double", Want: "n double\n1.0\n2.0"},
		{Name: "beside objects", File: "[1]", More: []string{`{"a":true}`}, Want: "value bigint, a boolean\n1|NULL\nNULL|true"},
		{Name: "a log line is not an array", File: "[2024-01-01] started\n" + `{"a":1}` + "\n", Options: Options{"mode": "DROPMALFORMED"}, Want: "a bigint\n1"},
	})
}

func TestRecordPath(t *testing.T) {
	records, nested := Options{"recordPath": "Records"}, Options{"recordPath": "data.items"}
	Run(t, "json", []Case{
		{Name: "alone", File: `{"Records":[{"a":1},{"a":2}]}`, Options: records, Want: "a bigint\n1\n2"},
		{Name: "among other members", Options: nested, Want: "a bigint\n1",
			File: `{"items":[{"b":0}], "n":"}\"", "data" : {"k":{"items":[]}, "it\u0065ms" : [ {"a":1} ], "more":true}, "last":5}`},
		{Name: "several wrappers", File: `{"Records":[1]}` + "\n" + `{"Records":null}{"Records":[]}{"Records":[2]}`, Options: records, Want: "value bigint\n1\n2"},
		{Name: "after a long member", File: `{"s":"` + strings.Repeat("x", 100_000) + `","Records":[[1]]}`, Options: records, Want: "value array<bigint>\n[1]"},
		{Name: "with a schema", File: `{"Records":[{"a":1}]}`, Schema: "a int", Options: records, Want: "a int\n1"},
		{Name: "missing", File: `{"records":[{"a":1}]}`, Options: records, Error: "has no array at `Records`"},
		{Name: "cut off", File: `{"Records":[{"a":1}],"n":1`, Options: records, Error: "cut off"},
	})
}

func TestPandasColumns(t *testing.T) {
	const counted, labelled = `{"a":{"0":1.50,"1":null},"b\"":{"0":"x","1":[2]}}`, `{"a":{"3":1,"7":2}}`
	Run(t, "json", []Case{
		{Name: "detected", File: counted, Want: "a double, b\" string\n1.5|x\nNULL|[2]"},
		{Name: "with a schema", File: counted, Schema: "a decimal(3,2)", Want: "a decimal(3,2)\n1.50\nNULL"},
		{Name: "with a schema of one record", File: labelled, Schema: "a map<int,int>", Want: "a map<int,int>\n{3:1,7:2}"},
		{Name: "other labels", File: labelled, Error: "option orient"},
		{Name: "as columns", File: labelled, Options: Options{"orient": "columns"}, Want: "a bigint\n1\n2"},
		{Name: "as a record", File: labelled, Options: Options{"orient": "records"}, Want: "a struct<3:bigint,7:bigint>\n" + `{"3":1,"7":2}`},
		{Name: "a line", File: `{"a":{"0":1}}` + "\n", Want: "a struct<0:bigint>\n" + `{"0":1}`},
		{Name: "not a table", File: `{"a":{"0":1},"b":2}`, Want: "a struct<0:bigint>, b bigint\n" + `{"0":1}|2`},
		{Name: "not as the option says", File: `{"a":1}`, Options: Options{"orient": "columns"}, Error: "same keys"},
	})
}

func TestObjectsWhoseKeysAreData(t *testing.T) {
	lines := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	const wide = 300
	Run(t, "json", []Case{
		{Name: "few in each", File: lines(wide, `{"m":{"u%d":1}}`), Want: "m map<string,bigint>" + lines(wide, "\n"+`{"u%d":1}`)},
		{Name: "too many for a struct", File: lines(30_000, `{"m":{"u%d":{"a":1,"b":2}}}`+"\n"),
			Want: "m map<string,struct<a:bigint,b:bigint>>" + lines(30_000, "\n"+`{"u%d":{"a":1,"b":2}}`)},
		{Name: "all in each", File: `{"s":{` + lines(wide, `"f%d":1,`) + `"z":1}}`,
			Want: "s struct<" + lines(wide, "f%d:bigint,") + "z:bigint>\n{" + lines(wide, `"f%d":1,`) + `"z":1}`},
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{damaged, `[{"a":{"b":[1.5e3,null,{}]}},{'a':"\ud83d"}]`, "{\n\"m\":{\"k\":true}}\n{\"t\":[[]]}"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(7))
	}
	for i, soup := range Soups(300, `{"a":`, `{"t":[`, `{"m":{`, `"x":`, "{", "}", "}", "}\n", "[", "]", ",", "\n", "1", `"`, `"\n"`, "'", "null", "//", "/*", "*/", "{}") {
		f.Add(soup, uint8(i))
	}
	given := Schema(f, "a int, t array<struct<x:string>>, m map<string,timestamp>, _corrupt_record string")
	f.Fuzz(func(t *testing.T, file string, flags uint8) {
		options := Options{"mode": []string{"FAILFAST", "PERMISSIVE"}[flags&1], "allowComments": fmt.Sprint(flags&2 != 0)}
		if flags&8 != 0 {
			options["recordPath"] = "t"
		}
		if flags&4 != 0 {
			CheckAnyInput(t, "json", given, options, file)
		} else {
			CheckAnyInput(t, "json", nil, options, file)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	r := rand.New(rand.NewPCG(1, 1))
	for id := range 100_000 {
		amount, note := fmt.Sprint(float64(r.IntN(1e5))/100), fmt.Sprint("ok ", r.IntN(1000))
		if r.IntN(4) == 0 {
			amount = "null"
		}
		if r.IntN(10) == 0 {
			note = `said \"très bien\", twice`
		}
		fmt.Fprintf(&file, `{"id":%d,"at":"2026-01-01 10:20:30","kind":%q,"user":{"id":%d,"name":"user_%[3]d","country":"NO"},`+
			`"url":"https://shop.example/item/%d?ref=%08x","amount":%s,"tags":[%s],"note":"%s"}`+"\n", id, "purchase"[r.IntN(5):],
			r.IntN(2e5), r.IntN(5e4), r.Uint32(), amount, strings.TrimSuffix(strings.Repeat(`"tag12",`, r.IntN(4)), ","), note)
	}
	Benchmarks(b, "json", file.String())
}

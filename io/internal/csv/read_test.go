package csv_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	. "github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

// column is a case of one column beside an identifier.
func column(separator, typ string, valuesAndWants ...string) Case {
	c := Case{Name: strings.Join(valuesAndWants, " "), File: "k" + separator + "v", Want: "k string, v " + typ}
	for _, pair := range valuesAndWants {
		value, want, differs := strings.Cut(pair, "=")
		if !differs {
			want = strings.Trim(value, `"`)
		}
		c.File, c.Want = c.File+"\nx"+separator+value, c.Want+"\nx|"+want
	}
	return c
}

func TestTypes(t *testing.T) {
	ones := strings.Repeat("1\n", 30_000)
	Run(t, "csv", []Case{
		{Name: "a late fraction", File: "n\n" + ones + "2.5", Want: "n double\n" + strings.ReplaceAll(ones, "1", "1.0") + "2.5"},
		{Name: "late text", File: "n\n" + ones + "D45", Want: "n string\n" + ones + "D45"},
		column(",", "string", "1", "01001"),
		column(",", "decimal(20,0)", "1", "12345678901234567891"),
		column(",", "decimal(21,1)", "2.5", "12345678901234567891=12345678901234567891.0"),
		column(",", "decimal(18,1)", "0.5", "12345678901234567=12345678901234567.0"),
		column(",", "decimal(20,19)", "0.5=0.5000000000000000000", "1.2345678901234567891"),
		column(",", "double", "0.00012345678901234567=1.2345678901234567E-4", "0.30000000000000004", "1.50000000000000000000=1.5"),
		column(",", "string", "1e5", "12345678901234567891"),
		column(",", "decimal(18,17)", "0.10000000000000002", "0.10000000000000003", "0.99999999999999999"),
		column(",", "double", "1.000000000000000056e-01=0.1", "2.500000000000000000e+00=2.5"),
		column(",", "string", "1.000000000000000001e-01"),
		column(",", "string", "1.5", "1e-400"),
		column(",", "string", "+15550100001", "+445550100002"),
		column(",", "double", "+1234567.5=1234567.5", "+0.25=0.25"),
		column(",", "string", "2024-07-14 10:00:00 BST", "2024-01-14 10:00:00 GMT"),
		column(",", "timestamp", "2024-07-14 10:00:00 Europe/London=2024-07-14 09:00:00", "2024-01-14 10:00:00 UTC=2024-01-14 10:00:00"),
		column(",", "timestamp", "2024-01-14 10:00:00.123456000=2024-01-14 10:00:00.123456"),
		column(",", "string", "2024-01-14 10:00:00.1234567891"),
		column(",", "timestamp(9)", "2024-01-14 10:00:00", "2024-01-14 10:00:00.123456789", "14.01.2024 1:00:00.0000001 PM=2024-01-14 13:00:00.0000001"),
		column(",", "string", "2024-01-14 10:00:00.123456789", "9999-12-31 00:00:00"),
		column(",", "int", "-2147483648", " 7 =7", "=NULL", `""=NULL`, `"3"`, "+4=4"),
		column(",", "bigint", "1111111111", "2147483648", "-9223372036854775808"),
		column(",", "double", "1e3=1000.0", ".5=0.5", "NaN", "-Inf=-Infinity", "-0.0"),
		column(",", "string", "1.5", "0x10"),
		column(",", "boolean", "TRUE=true", "false"),
		column(",", "string", `""`, "=NULL", " a "),
		column(",", "string", "=NULL"),
		column(",", "date", "2024-02-29", "2024/3/1=2024-03-01"),
		column(",", "string", "2024-02-29", "2023-02-29"),
		column(",", "timestamp", "2024-02-29=2024-02-29 00:00:00", "2024-02-29T10:00:00.25+02:00=2024-02-29 08:00:00.25"),
		column(",", "date", "01/02/2024=2024-02-01", "31/12/2024=2024-12-31"),
		column(",", "timestamp", "1/2/2024 12:05 AM=2024-01-02 00:05:00", "12/31/2024 3:04:05 PM=2024-12-31 15:04:05"),
		column(",", "string", "01/02/2024", "03/04/2024"),
		column(",", "string", "31/12/2024", "12/31/2024"),
		column(",", "date", "31 Jan 2024=2024-01-31", `"March 1, 2024"=2024-03-01`, "02-FEB-2024=2024-02-02"),
		column(",", "string", "1 2 2024"),
		column(",", "int", "\u22125=-5", "6"),
		column(";", "date", "01.02.2024=2024-02-01"),
		column(";", "double", "1,5=1.5", "-1.234,25=-1234.25", "7=7.0"),
		column(";", "double", "1,234=1.234"),
		column(";", "double", "1.5", "1.234"),
		column(";", "string", "192.168.100.200"),
		column(",", "double", `"1,234.5"=1234.5`, "2.25"),
		column(",", "string", `"1,234"`),
		column(",", "string", `"1,2"`),
		{Name: "another column tells the notation", File: "a;b\n1.234;0,5", Want: "a int, b double\n1234|0.5"},
		{Name: "another file does not tell the order", File: "d\n01/02/2024", More: []string{"d\n02/13/2024"}, Want: "d string\n01/02/2024\n02/13/2024"},
		{Name: "files in two orders", File: "d\n13/02/2024", More: []string{"d\n02/14/2024"}, Want: "d date\n2024-02-13\n2024-02-14"},
		{Name: "files in two notations", File: "a;b\nx;1,5", More: []string{"a,b\ny,2.5"}, Want: "a string, b double\nx|1.5\ny|2.5"},
		{Name: "by option", File: "a,b,c,d\n01/02/2024,NA,\"1,5\",2024-03-04\n,1,none,", Want: "a date, b int, c double, d date\n2024-02-01|NULL|1.5|2024-03-04\nNULL|1|NaN|NULL",
			Options: Options{"dateFormat": "dd/MM/yyyy", "nullValue": "NA", "decimalSeparator": ",", "nanValue": "none"}},
		{Name: "no inference", File: "a\n1.50", Options: Options{"inferSchema": "false"}, Want: "a string\n1.50"},
	})
}

func TestSavedFormsGiveTheCleanRows(t *testing.T) {
	const rows = "1,Åse,2.5\n2,Bo,\n3,Cy,4.0\n"
	const clean = "id,name,score\n" + rows
	var cases []Case
	for name, file := range map[string]string{
		"clean":                    clean,
		"BOM and CRLF":             "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                       strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":         strings.TrimSpace(clean),
		"tabs":                     strings.ReplaceAll(clean, ",", "\t"),
		"bars":                     strings.ReplaceAll(clean, ",", "|"),
		"decimal commas":           strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"Excel's hint":             "sep=:\r\n" + strings.ReplaceAll(clean, ",", ":"),
		"a title":                  "Scores\n" + clean,
		"a padded title":           "Scores,,\nExported 2024-01-01,,\n,,\n" + clean,
		"a title with comma":       "Scores, by name\n\n" + clean,
		"empty rows":               "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n\n \n"),
		"empty rows at the end":    clean + ",,\n,,\n\n",
		"Excel's empty rows":       strings.ReplaceAll(clean, "\n", "\r\n,,\r\n"),
		"comments":                 "# Scores, by name, 2024\n#\n" + clean,
		"a preamble":               "Class,4b\nTeacher,Lund\nRoom,12\nTerm,2\nYear,2024\n\n" + clean,
		"the header again":         strings.Replace(clean, "3,Cy", "\ufeffid,name,score\n3,Cy", 1) + "id,name,score\n",
		"a short row":              strings.Replace(clean, "Bo,", "Bo", 1),
		"a null marker":            strings.Replace(clean, "Bo,", "Bo,#N/A", 1),
		"zip":                      Zipped("folder/", "", "folder/a.csv", clean, "__MACOSX/folder/._a.csv", "\x00"),
		"spaces":                   strings.ReplaceAll(clean, ",", ", "),
		"spaces but before quotes": strings.NewReplacer(",Bo", `,"Bo"`, ",", ", ").Replace(clean),
		"an empty column":          strings.ReplaceAll(clean, "\n", ",\n"),
		"trailing commas":          "id,name,score\n" + strings.ReplaceAll(rows, "\n", ",\n"),
		"quotes":                   "\"id\", \"name\" ,\"score\"\n\"1\", \"Åse\",2.5\n2,Bo,\"\"\n3,Cy,4.0",
	} {
		cases = append(cases, Case{Name: name, File: file, Want: "id int, name string, score double\n1|Åse|2.5\n2|Bo|NULL\n3|Cy|4.0"})
	}
	Run(t, "csv", cases)
}

func TestQuoting(t *testing.T) {
	const lines = "1,\"a\n2,b\r\n\"\"\"\n"
	Run(t, "csv", []Case{
		{Name: "doubled", File: `"a ""b"", c",1`, Want: "_c0 string, _c1 int\na \"b\", c|1"},
		{Name: "line breaks", File: "n,s\n" + strings.Repeat(lines, 99), Want: "n int, s string" + strings.Repeat("\n1|a\n2,b\r\n\"", 99)},
		{Name: "line breaks with a schema", File: strings.Repeat(lines, 99), Schema: "n int, s string", Want: "n int, s string" + strings.Repeat("\n1|a\n2,b\r\n\"", 99)},
		{Name: "inside a bare field", File: "n,s\n1,5\" pipe\n2, \"so\" it is\n3,\"c:\\\"", Want: "n int, s string\n1|5\" pipe\n2| \"so\" it is\n3|c:\\"},
		{Name: "as Spark escapes", File: `1,"a \"b\" \\"`, Want: "_c0 int, _c1 string\n1|a \"b\" \\"},
		{Name: "escaped only at the end", File: strings.Repeat("1,a\n", 300) + `1,"\"b\""`, Want: "_c0 int, _c1 string\n" + strings.Repeat("1|a\n", 300) + `1|"b"`},
		{Name: "by option", File: "# note\na§§b\n 1 §§ 'x§§' \n#2\n", Want: "a int, b string\n1|x§§",
			Options: Options{"sep": "§§", "quote": "'", "comment": "#", "ignoreLeadingWhiteSpace": "true", "ignoreTrailingWhiteSpace": "true"}},
		{Name: "every field", File: `"a","b"` + "\n" + `"x",""`, Want: "a string, b string\nx|NULL"},
		{Name: "none", File: "a\tb\n\"x\t1", Options: Options{"quote": "", "sep": `\t`}, Want: "a string, b int\n\"x|1"},
	})
}

func TestHeaders(t *testing.T) {
	Run(t, "csv", []Case{
		{Name: "files match by name", File: "x,y\n1,a", More: []string{"Y,x,z\nb,2.5,true", ""}, Want: "x double, y string, z boolean\n1.0|a|NULL\n2.5|b|true"},
		{Name: "only text", File: "a,b\nx,y", Want: "a string, b string\nx|y"},
		{Name: "below comments", File: "# one\n# two\na,b\nx,y\nz,w", Want: "a string, b string\nx|y\nz|w"},
		{Name: "no rows", File: "a,b\n", Want: "a string, b string"},
		{Name: "none", File: "01,x\n02,y", Want: "_c0 string, _c1 string\n01|x\n02|y"},
		{Name: "none by option", File: "a,b", Options: Options{"header": "false"}, Want: "_c0 string, _c1 string\na|b"},
		{Name: "years", File: "k,2023,2024\nx,1,2", Want: "k string, 2023 int, 2024 int\nx|1|2"},
		{Name: "days", File: "k,2024-01-31\nx,1", Want: "k string, 2024-01-31 int\nx|1"},
		{Name: "years as data", File: "x,2023,2024\ny,2001,2002", Want: "_c0 string, _c1 int, _c2 int\nx|2023|2024\ny|2001|2002"},
		{Name: "years by option", File: "k,2024\nx,1", Options: Options{"header": "true"}, Want: "k string, 2024 int\nx|1"},
		{Name: "after lines that are skipped", File: "k,v\n\"\na,b\n1,2", Options: Options{"skipRows": "2"}, Want: "a int, b int\n1|2"},
		{Name: "an empty file", File: "\n", Error: "UNABLE_TO_INFER_SCHEMA"},
		{Name: "an empty bzip2 file", File: "a\n1", More: []string{"BZh9\x17rE8P\x90\x00\x00\x00\x00"}, Want: "a int\n1"},
		{Name: "missing and repeated", File: ",a,a\n1,2,3", Want: "_c0 int, a1 int, a2 int\n1|2|3"},
		{Name: "a schema by name", File: "x,y,z\n1,2,3", Schema: "Y int, x string", Want: "Y int, x string\n2|1"},
		{Name: "a schema with some of the names", File: "x,y\n1,2", Schema: "y int, z int", Want: "y int, z int\n2|NULL"},
		{Name: "a schema that renames", File: "x,y\n1,2", Schema: "a int, b int", Want: "a int, b int\n1|2"},
		{Name: "a schema and no header", File: "x,y\n,", Schema: "a string, b string", Want: "a string, b string\nx|y\nNULL|NULL"},
	})
}

func TestMalformedRecords(t *testing.T) {
	const damaged = "a,b\n1,x\n2\n3,y,z\nq,\"w\"\"\"\n5,\"v\n"
	Run(t, "csv", []Case{
		{Name: "short", File: "a,b\n1,2\n3,4\n5", Error: `data/a, line 4, column 1: expected 2 fields separated by ",", found 1`},
		{Name: "long", File: "a,b\n1,2,3\n4,5,6", Error: "line 2, column 1: expected 2 fields"},
		{Name: "decimal commas alone", File: "price\n1,5\n2,5", Error: "line 2, column 1: expected 1 fields"},
		{Name: "cut off", File: "a,b\n1,\"x\ny\"\n2,\"z", Error: "line 4, column 3: the record is cut off"},
		{Name: "after a quote", File: "a,b\n1,\"x\"y", Error: "line 2, column 5: a quote inside quotes is not doubled"},
		{Name: "Latin-1", File: "a,b\n1,\xe9", Error: "line 2, column 3: the text is not UTF-8"},
		{Name: "Latin-1 in the header", File: "a,\xe9\n1,2", Error: "option encoding"},
		{Name: "a bad value", File: "1\n01/02/2024", Schema: "d date", Error: "line 1, column 1: the value \"1\" of `d` is not a valid date; see the options dateFormat"},
		{Name: "a zone of several countries", File: "2024-07-14 10:00:00 BST", Schema: "t timestamp", Options: Options{"header": "false"}, Error: "timestampFormat"},
		{Name: "nested", File: "1", Schema: "a array<int>", Error: "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"},
		{Name: "too wide", File: strings.Repeat("a,", 100_001), Error: "more than 100000 columns"},
		{Name: "bad separator", File: "a", Options: Options{"sep": "\n"}, Error: "`sep`"},
		{Name: "drop", File: damaged, Options: Options{"mode": "DROPMALFORMED"}, Want: "a string, b string\n1|x\nq|w\""},
		{Name: "keep", File: damaged, Schema: "a int, _corrupt_record string, b string", Options: Options{"mode": "PERMISSIVE"},
			Want: "a int, _corrupt_record string, b string\n1|NULL|x\n2|2|NULL\n3|3,y,z|y\nNULL|q,\"w\"\"\"|w\"\n5|5,\"v|NULL"},
	})

	table, err := Open("csv", Schema(t, "a int, b string"), Options{"mode": "DROPMALFORMED"}, damaged)
	if err != nil {
		t.Fatal(err)
	}
	dropped, request := 0, io.RequestAll(table.Schema()[1:])
	request.Positions, request.Malformed = []int{1}, func(n int) { dropped += n }
	if lines, err := tabletest.Read(table, request); err != nil || fmt.Sprint(lines, dropped) != "[x] 4" {
		t.Errorf("column b alone: got %q with %d dropped, and %v", lines, dropped, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\n\"\"\"\n2.5,é\r\n", "T;;\n\na;b;c\n1.234,5;31/12/2024 1:00 PM;true\n", "1\t'\\\"\n#\r2024-01-01T00:00:00Z\t"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(15))
	}
	for i, soup := range Soups(300, ",", ",", ";", "\n", "\n", "\r", `"`, `"`, `\`, " ", "#", "1", "0", ".", "-", "e", "é", "1/2/2024", "2024-01-31", "true", "NaN", "234") {
		f.Add(soup, uint8(i))
	}
	given := Schema(f, "a decimal(5,2), b timestamp, _corrupt_record string")
	f.Fuzz(func(t *testing.T, file string, flags uint8) {
		options := Options{"mode": []string{"FAILFAST", "PERMISSIVE"}[flags&1], "ignoreTrailingWhiteSpace": fmt.Sprint(flags&2 != 0)}
		if flags&8 != 0 {
			options["comment"], options["escape"] = "#", `\`
		}
		if flags&4 != 0 {
			CheckAnyInput(t, "csv", given, options, file)
			return
		}
		CheckAnyInput(t, "csv", nil, options, file)
		if table, err := Open("csv", nil, options, file); err == nil {
			if _, err := Describe(table); err != nil {
				t.Fatalf("a value does not fit the inferred schema %v: %v", table.Schema(), err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	r := rand.New(rand.NewPCG(1, 1))
	for id := range 100_000 {
		amount, note := fmt.Sprint(float64(r.IntN(1e5))/100), fmt.Sprint("ok ", r.IntN(1000))
		if r.IntN(4) == 0 {
			amount = ""
		}
		if r.IntN(10) == 0 {
			note = `"said ""très bien"", twice"`
		}
		fmt.Fprintf(&file, "%d,2026-01-01 10:20:30,%s,%d,NO,https://shop.example/item/%d?ref=%08x,%s,%s\n",
			id, "purchase"[r.IntN(5):], r.IntN(2e5), r.IntN(5e4), r.Uint32(), amount, note)
	}
	Benchmarks(b, "csv", file.String())
}

func TestInferenceCountsAgainstTheMemoryLimit(t *testing.T) {
	settings, pool := config.Defaults().MustWith("glint.memory.limit", "4m"), new(memory.Pool)
	for size, want := range map[int]error{10: nil, 3 << 20: sqlerr.OutOfMemory} {
		ctx := memory.WithAccount(t.Context(), pool.NewScope(t.Context(), settings).Account("Inference"))
		file := strings.Repeat("1,a\n", 9) + "2," + strings.Repeat("b", size)
		if _, err := formats.Default(settings).Open(ctx, "csv", files.Reader(strings.NewReader(file)), nil, nil); !errors.Is(err, want) || pool.Used() != 0 {
			t.Errorf("a record of %d bytes: got %v, with %d bytes still reserved", size, err, pool.Used())
		}
	}
}

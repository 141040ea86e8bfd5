package xlsx_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	. "github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/tabletest"
	_ "github.com/glintdf/glint/io/xlsx"
	"github.com/glintdf/glint/sqlerr"
)

// A book is the parts of a workbook that the tests vary.
type book struct {
	sheets     []string // the content of each, after <sheetData>
	properties string
	strings    string
}

const (
	spreadsheetML = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
)

func (b book) String() string {
	related := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="%s/%s" Target=%q/>`, id, relationships, kind, target)
	}
	list := func(items string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + items + `</Relationships>`
	}
	var sheets string
	var parts []string
	targets := related("s", "sharedStrings", "/xl/sharedStrings.xml")
	for i, sheet := range b.sheets {
		state := map[bool]string{true: "hidden", false: "visible"}[strings.Contains(sheet, "hidden")]
		sheets += fmt.Sprintf(`<sheet name="S%c" sheetId="%d" state=%q r:id="r%[2]d"/>`, 'a'+i, i+1, state)
		targets += related(fmt.Sprint("r", i+1), "worksheet", fmt.Sprintf("worksheets/sheet%d.xml", 9-i))
		parts = append(parts, fmt.Sprintf("xl/worksheets/sheet%d.xml", 9-i), `<?xml version="1.0"?><worksheet `+spreadsheetML+`><sheetData>`+sheet+`</worksheet>`)
	}
	return Zipped(append(parts,
		"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"_rels/.rels", list(related("w", "officeDocument", "xl/workbook.xml")),
		"xl/_rels/workbook.xml.rels", list(targets),
		"xl/workbook.xml", `<workbook `+spreadsheetML+` xmlns:r="`+relationships+`">`+b.properties+`<sheets>`+sheets+`</sheets></workbook>`,
		"xl/sharedStrings.xml", `<sst>`+b.strings+`</sst>`,
		"xl/styles.xml", `<styleSheet `+spreadsheetML+`><numFmts><numFmt numFmtId="164" formatCode="d.m.yyyy h:mm AM/PM"/><numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;;[Red]0"/></numFmts>`+
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="165"/></cellXfs></styleSheet>`)...)
}

// rows returns the rows of a sheet, from lines of cells between bars. A cell is XML, a number, a number and a style such
// as 45000@1, or text.
func rows(lines string) (xml string) {
	for line := range strings.SplitSeq(lines, "\n") {
		xml += "<row>"
		for cell := range strings.SplitSeq(line, "|") {
			number, style, _ := strings.Cut(cell, "@")
			switch {
			case cell == "":
				xml += `<c s="1"/>`
			case cell[0] == '<':
				xml += cell
			case strings.Trim(number, "-.0123456789E") == "":
				xml += fmt.Sprintf(`<c s=%q><v>%s</v></c>`, style, number)
			default:
				xml += `<c t="inlineStr"><is><t>` + strings.TrimPrefix(cell, "'") + `</t></is></c>`
			}
		}
		xml += "</row>"
	}
	return xml + "</sheetData>"
}

func sheet(lines string) string { return book{sheets: []string{rows(lines)}}.String() }

func TestTypes(t *testing.T) {
	column := func(cells, want string) Case {
		return Case{Name: cells, File: sheet("v\n" + strings.ReplaceAll(cells, "|", "\n")), Options: Options{"header": "true"}, Want: "v " + strings.ReplaceAll(want, "|", "\n")}
	}
	Run(t, "xlsx", []Case{
		column("1|-2.0|1E3", "int|1|-2|1000"),
		column("9007199254740993|1", "bigint|9007199254740993|1"),
		column("1.1000000000000001|2|1.5E-9|2.5@5", "double|1.1|2.0|1.5E-9|2.5"),
		column("1.1000000000000001|'007|45351@1", "string|1.1|007|2024-02-29"),
		column("'1|'2", "string|1|2"),
		column("'1.5|2", "double|1.5|2.0"),
		column("'007|2", "string|007|2"),
		column("45351@1|'31.12.2024", "date|2024-02-29|2024-12-31"),
		column("45351@1|'01/02/2024", "string|2024-02-29|01/02/2024"),
		column(`1|NA|<c t="e"><v>#DIV/0!</v></c>`, "int|1|NULL|NULL"),
		column(`<c t="b"><v>1</v></c>|<c t="b"><v>0</v></c>`, "boolean|true|false"),
		column("45351@1|1@1|59@1|61@1", "date|2024-02-29|1900-01-01|1900-02-28|1900-03-01"),
		column("60@1", "string|1900-02-29"),
		column("45351.5@1|45351.999988425923@2", "timestamp_ntz|2024-02-29 12:00:00|2024-02-29 23:59:59"),
		column(`<c t="d" s="1"><v>2024-02-29T00:00:00</v></c>`, "date|2024-02-29"),
		column("0.75@3", "time(3)|18:00:00"),
		column("0.75@3|1.5@4", "interval day to second|0 18:00:00.000000000|1 12:00:00.000000000"),
		column(`<c><f>1+1</f><v>2</v></c>|<c><f t="shared" si="0"/><v>3</v></c>`, "int|2|3"),
		column(`<c t="str"><f>A1</f><v>a &amp; b</v></c>|<c t="str"><f>""</f><v></v></c>|x`, "string|a & b|x"),
		{Name: "dates from 1904", File: book{sheets: []string{rows("d\n0@1\n43889@1")}, properties: `<workbookPr date1904="1"/>`}.String(), Want: "d date\n1904-01-01\n2024-02-29"},
		{Name: "shared strings", Want: "a<b string\nboldx\ry\n<i>", File: book{
			sheets:  []string{rows(`<c t="s"><v>0</v></c>` + "\n" + `<x:c t='s' ><x:v>2</x:v></x:c>` + "\n" + `<c t="s"><v>3</v></c>`)},
			strings: `<si><t>a&lt;b</t></si><si/><si><r><rPr><b/></rPr><t>bold</t></r><!-- <t>no</t> --><r><t>x_x000D_y</t></r><rPh><t>no</t></rPh></si><si><t><![CDATA[<i>]]></t></si>`,
		}.String()},
		{Name: "a stated schema", File: sheet("n|d|s\n'12|'31.12.2024|5\n2.5|45351@1|x"), Schema: "d date, n decimal(3,1)", Want: "d date, n decimal(3,1)\n2024-12-31|12.0\n2024-02-29|2.5"},
		{Name: "a value that does not fit", File: sheet("k|n\na|2.5"), Schema: "k string, n int", Error: `sheet "Sa", cell B2: the value "2.5"`},
		{Name: "files merge", File: sheet("a|b\n1|x"), More: []string{sheet("c|A\ny|2.5")}, Want: "a double, b string, c string\n1.0|x|NULL\n2.5|NULL|y"},
	})
}

func TestLayouts(t *testing.T) {
	const table, want = "id|name\n1|a\n2|b", "id int, name string\n1|a\n2|b"
	several := book{sheets: []string{rows("hidden"), rows(table), rows("n\n7")}}.String()
	merged := book{sheets: []string{rows("Sales||\nregion|town|n\nnorth|a|1\n|b|2\nsouth||3") +
		`<mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A5:B5"/><mergeCell ref="A3:A4"/></mergeCells>`}}.String()
	Run(t, "xlsx", []Case{
		{Name: "titles", File: sheet("Report\nMade|45351@1\n\nid|name|n\n1|a|5"), Want: "id int, name string, n int\n1|a|5"},
		{Name: "away from the corner", File: sheet("\nTitle\n\n||id|name\n||1|a\n\n||2|b\n|"), Want: want},
		{Name: "no header", File: sheet("7||x\n3||y"), Want: "_c0 int, _c1 string, _c2 string\n7|NULL|x\n3|NULL|y"},
		{Name: "years", File: sheet("k|2023|2024\nx|5|9"), Want: "k string, 2023 int, 2024 int\nx|5|9"},
		{Name: "in doubt", File: sheet("7|pending\n9|5"), Error: "in row 1 of the sheet \"Sa\", this row may be the header or data"},
		{Name: "a value beyond the header", File: sheet("id\n" + strings.Repeat("1\n", 300) + "2||x"), Want: "id int, _c1 string\n" + strings.Repeat("1|NULL\n", 300) + "2|x"},
		{Name: "a total", File: sheet(table + "\nTotal|c"), Error: "at A4 of the sheet \"Sa\", this row does not fit"},
		{Name: "a footer", File: sheet(table + "\nTotal|c\n\nNote"), Options: Options{"skipFooter": "2"}, Want: want},
		{Name: "a late footer", File: sheet("id|n\n" + strings.Repeat("1|2\n", 300) + "End"), Options: Options{"skipFooter": "1"}, Want: "id int, n int" + strings.Repeat("\n1|2", 300)},
		{Name: "empty rows kept", File: sheet("id\n1\n\n2"), Options: Options{"skipEmptyRows": "false"}, Want: "id int\n1\nNULL\n2"},
		{Name: "a range", File: sheet("x|x|x|x\nx|id|name|x\nx|1|a|x\nx|2|b\nx|x|x"), Options: Options{"range": "$B$2:c4"}, Want: want},
		{Name: "a corner", File: sheet("x|x|x\nx|id|name\nx|1|a\nx|2|b"), Options: Options{"range": "B2"}, Want: want},
		{Name: "a bad range", File: sheet(table), Options: Options{"range": "C2:A1"}, Error: "`range`"},
		{Name: "the first visible sheet", File: several, Want: want},
		{Name: "a cover", File: book{sheets: []string{rows("Exported today"), rows(table)}}.String(), Error: "may be a cover; set the option sheet"},
		{Name: "a list before empty sheets", File: book{sheets: []string{rows("a\nb"), rows("")}}.String(), Want: "a string\nb"},
		{Name: "by name", File: several, Options: Options{"sheet": "sc"}, Want: "n int\n7"},
		{Name: "by number", File: several, Options: Options{"sheet": "3"}, Want: "n int\n7"},
		{Name: "no such sheet", File: several, Options: Options{"sheet": "4"}, Error: `one of ["Sa" "Sb" "Sc"]`},
		{Name: "merged cells", File: merged, Want: "region string, town string, n int\nnorth|a|1\nnorth|b|2\nsouth|NULL|3"},
		{Name: "merged cells left", File: merged, Options: Options{"fillMerged": "false"}, Want: "region string, town string, n int\nnorth|a|1\nNULL|b|2\nsouth|NULL|3"},
		{Name: "empty", File: sheet(""), Error: "UNABLE_TO_INFER_SCHEMA"},
	})
}

func TestDamage(t *testing.T) {
	whole := rows("a\n1\n2")
	Run(t, "xlsx", []Case{
		{Name: "text", File: "a,b", Error: "not an Excel workbook"},
		{Name: "another archive", File: Zipped("a.csv", "a"), Error: "not an Excel workbook"},
		{Name: "the old format", File: "\xd0\xcf\x11\xe0", Error: "old format xls"},
		{Name: "cut off", File: book{sheets: []string{whole[:len(whole)-20]}}.String(), Error: "cut off"},
		{Name: "a missing string", File: sheet(`<c t="s"><v>0</v></c>`), Error: "the cell A1 names a text that is missing"},
		{Name: "a far column", File: sheet(`<c r="ZZZZ1"><v>0</v></c>`), Error: "out of order"},
		{Name: "endless text", File: sheet(strings.Repeat("x", 9<<20)), Error: "over 4 MiB"},
	})
}

func TestAFormulaWithNoValueFailsOnlyItsColumn(t *testing.T) {
	table, err := Open("xlsx", nil, nil, sheet("a|b\n1|<c><f>A2</f><v/></c>"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := tabletest.Read(table, io.RequestAll(table.Schema()[:1])); err != nil || len(got) != 1 {
		t.Errorf("the other column: got %q and %v", got, err)
	}
	if _, err := Describe(table); err == nil || !strings.Contains(err.Error(), "cell B2: its formula has no stored value") {
		t.Errorf("got %v", err)
	}
}

func TestSharedStringsCountAgainstTheMemoryLimit(t *testing.T) {
	settings, pool := config.Defaults().MustWith("glint.memory.limit", "4m"), new(memory.Pool)
	ctx := memory.WithAccount(t.Context(), pool.NewScope(t.Context(), settings).Account("Inference"))
	file := book{sheets: []string{rows("a")}, strings: strings.Repeat("<si><t>"+strings.Repeat("x", 1000)+"</t></si>", 5000)}.String()
	_, err := formats.Default(settings).Open(ctx, "xlsx", files.Reader(strings.NewReader(file)), nil, nil)
	if !errors.Is(err, sqlerr.OutOfMemory) || pool.Used() != 0 {
		t.Errorf("got %v, with %d bytes still reserved", err, pool.Used())
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(rows("a|b\n1|45351@1\n<c t=\"s\"><v>0</v></c>|0.5@3")+`<mergeCell ref="A1:A3"/>`, "<si><t>_x0041_</t></si>")
	for _, soup := range Soups(200, "<row>", "</row>", "<row/>", "<c>", `<c s="2">`, `<c t="d">`, `<c r="B1" t="s">`, "</c>", "<v>0</v>", "<v>1e300</v>", "<f/>", "<is><t>", "<", ">", "<!--", "-->") {
		f.Add("<row>"+soup+"</c></row></sheetData>", "<si><t>a</t></si>")
	}
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		if _, err := Read("xlsx", nil, nil, book{sheets: []string{sheet}, strings: shared}.String()); errors.Is(err, sqlerr.Internal) {
			t.Fatal(err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	Benchmarks(b, "xlsx", book{sheets: []string{strings.TrimSuffix(rows("id|day|amount|note"), "</sheetData>") +
		strings.Repeat(strings.TrimSuffix(rows("12345|45351@1|19.99|some text"), "</sheetData>"), 50_000) + "</sheetData>"}}.String())
}

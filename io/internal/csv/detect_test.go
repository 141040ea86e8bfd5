package csv_test

import (
	"archive/tar"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	. "github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/tabletest"
)

const (
	asksForHeader = "set the option header to true or false"
	anyMode       = "DROPMALFORMED"
)

func TestAHeaderIsNotATitle(t *testing.T) {
	const file = "Kind,Text,Amount\nDEBIT,Bakery,pending,\nCREDIT,Salary,1800.00,\nDEBIT,Bus,-2.00,\n"
	const want = "Kind string, Text string, Amount string\nDEBIT|Bakery|pending\nCREDIT|Salary|1800.00\nDEBIT|Bus|-2.00"
	Run(t, "csv", []Case{
		{Name: "detected", File: file, Want: want},
		{Name: "by option", File: file, Options: Options{"header": "true"}, Want: want},
		{Name: "by schema", File: file, Schema: "Kind string, Text string, Amount string", Want: want},
		{Name: "a name too few", File: "a,b\nx,pending,y\nz,5,w\n", Error: "either a title, or a header"},
		{Name: "a name too few by option", File: "a,b\nx,pending,y\nz,5,w\n", Options: Options{"header": "true"}, Error: "line 2, column 1: expected 2 fields"},
		{Name: "skipRows wins", File: "x\nT\na,b\n1,2\n", Options: Options{"skipRows": "1"}, Error: "skipRows"},
		{Name: "badly quoted", File: "\"a\"x,b\nc,d\ne,f\n", Error: "line 1, column 3: a quote inside quotes"},
	})
}

func TestFirstRow(t *testing.T) {
	Run(t, "csv", []Case{
		{Name: "a null marker is no name", File: "1,2024-03-14,NA\n2,2024-03-15,7.5\n", Want: "_c0 int, _c1 date, _c2 double\n1|2024-03-14|NULL\n2|2024-03-15|7.5"},
		{Name: "a name that is a null marker", File: "EU,NA\n1,2\n", Want: "EU int, NA int\n1|2"},
		{Name: "text among numbers", File: "7,pending\n9,7.5\n", Error: asksForHeader},
		{Name: "in doubt in any mode", File: "7,pending\n9,7.5\n", Options: Options{"mode": anyMode}, Error: asksForHeader},
		{Name: "pandas' numbered columns", File: ",0,1\n0,1.5,2.5\n", Want: "_c0 int, 0 double, 1 double\n0|1.5|2.5"},
		{Name: "pandas' numbered columns of integers", File: ",0,1\n0,7,9\n1,3,8\n", Want: "_c0 int, 0 int, 1 int\n0|7|9\n1|3|8"},
		{Name: "pandas' index", File: ",name\n0,x\n1,y\n", Want: "_c0 int, name string\n0|x\n1|y"},
		{Name: "a null or an index", File: ",x\n7,y\n", Error: asksForHeader},
		{Name: "a pivot", File: "r,1,2\nn,10,20\ns,40,50\n", Error: asksForHeader},
		{Name: "a pivot in quotes", File: "r,\"1\",\"2\"\nn,10,20\n", Want: "r string, 1 int, 2 int\nn|10|20"},
		{Name: "R's pivot", File: "\"r\",\"5\",\"9\"\n\"n\",10,20\n", Want: "r string, 5 int, 9 int\nn|10|20"},
		{Name: "a year among names", File: "id,2024\n1,5\n", Want: "id int, 2024 int\n1|5"},
		{Name: "text that comes again", File: "ann,red\nbo,blue\ncy,red\n", Error: asksForHeader},
		{Name: "addresses", File: "a@example.org\nb@example.org\n", Error: asksForHeader},
		{Name: "numbered text", File: "user0\nuser12\n", Error: asksForHeader},
		{Name: "units", File: "k,mass\n,kg\na,5\nb,7\n", Error: "line 2, column 1: this row may be data, or units"},
		{Name: "units by option", File: "k,mass\n,kg\na,5\n", Options: Options{"headerRows": "2"}, Want: "k string, mass int\na|5"},
		{Name: "R's row names", File: "\"ctl\"\t\"drug\"\n\"geneA\"\t1.5\t2.5\n", Want: "_c0 string, ctl double, drug double\ngeneA|1.5|2.5"},
		{Name: "a schema's name as a value", File: "1,name\n2,x\n", Schema: "id int, name string", Error: asksForHeader},
	})
}

func TestFilesOfOneTable(t *testing.T) {
	const asks = "Set the option header"
	Run(t, "csv", []Case{
		{Name: "parts with no header", File: "ann,red\nbo,blue\n", More: []string{"cy,red\ndi,blue\n"}, Error: asks},
		{Name: "by option", File: "ann,red\n", More: []string{"cy,red\n"}, Options: Options{"header": "false"}, Want: "_c0 string, _c1 string\nann|red\ncy|red"},
		{Name: "a header in the first alone", File: "a,b\n1,2\n", More: []string{"3,4\n7,5\n"}, Error: asks},
		{Name: "notes", File: "Exported nightly\nDo not edit\n", More: []string{"id,qty\n1,5\n"}, Error: "data/a"},
		{Name: "a column more", File: "a,b\nx,y\n", More: []string{"B,a,c\nu,v,w\n"}, Want: "a string, b string, c string\nx|y|NULL\nv|u|w"},
	})
	const name = "part-00000-0a1b2c3d-0000-4000-8000-0123456789ab-c000.csv"
	source := files.InFS(fstest.MapFS{name: {Data: []byte("ann,red\nbo,blue\n")}}, name)
	if _, err := formats.Default(config.Defaults()).Open(t.Context(), "csv", source, nil, nil); err == nil || !strings.Contains(err.Error(), asks) {
		t.Errorf("one of Spark's files: got %v", err)
	}
}

func TestSeparator(t *testing.T) {
	Run(t, "csv", []Case{
		{Name: "lists", File: "genres\nDrama|Crime\nAction|War\n", Want: "genres string\nDrama|Crime\nAction|War"},
		{Name: "lists of any length", File: "tags\na;b;c\nd\ne;f;g\nh;i;j\n", Want: "tags string\na;b;c\nd\ne;f;g\nh;i;j"},
		{Name: "a title", File: "Stock\nid|qty\n1|5\n", Want: "id int, qty int\n1|5"},
		{Name: "either", File: "People\nname;city;mail\nA;B;C\n", Error: `set the option sep to ";"`},
		{Name: "as advised", File: "People\nname;city;mail\nA;B;C\n", Options: Options{"sep": ";"}, Want: "name string, city string, mail string\nA|B|C"},
	})
}

func TestComments(t *testing.T) {
	Run(t, "csv", []Case{
		{Name: "as wide as the table", File: "# Tide, north pier\n# Units: cm, UTC\nday,level\n2024-03-14,12\n", Want: "day date, level int\n2024-03-14|12"},
		{Name: "the last is the header", File: "## version 4\n#id,n\n1,2\n", Want: "#id int, n int\n1|2"},
		{Name: "a name or a comment", File: "#,qty\nx,pending\ny,5\n", Error: "either a comment or the header"},
		{Name: "a name by option", File: "#,qty\nx,pending\ny,5\n", Options: Options{"header": "true"}, Want: "# string, qty string\nx|pending\ny|5"},
		{Name: "a name by schema", File: "# k,qty\nx,pending\ny,5\n", Schema: "`# k` string, qty string", Want: "# k string, qty string\nx|pending\ny|5"},
		{Name: "above data", File: "# note\n5,2\n3,4\n", Want: "_c0 int, _c1 int\n5|2\n3|4"},
		{Name: "above text", File: "# one, two\nname,city\nA,B\n", Error: "option comment"},
		{Name: "among the records", File: "a,b\nx,1\n# note\ny,2\n", Error: "line 3, column 1", Never: anyMode},
		{Name: "as wide as the records", File: "a,b\n1,x\n# note, more\n2,y\n", Error: "comment"},
		{Name: "a preamble as wide as the table", File: "Account,123\n\nday,amount\n2024-03-14,5\n", Error: "skipRows"},
	})
}

func TestFooters(t *testing.T) {
	const table, want = "day,text,amount\n2024-03-14,Bakery,-4.5\n2024-03-15,Salary,1800\n", "day date, text string, amount double\n2024-03-14|Bakery|-4.5\n2024-03-15|Salary|1800.0"
	var cases []Case
	for footer, lines := range map[string]string{"*** END ***\n": "1", "Total,,1795.5": "1", ",,\nSource: bank,,\n\nIt's \"final,,\n\n": "2"} {
		skip := Options{"skipFooter": lines}
		cases = append(cases,
			Case{Name: footer, File: table + footer, Error: "skipFooter", Never: anyMode},
			Case{Name: footer, File: table + footer, Options: skip, Want: want},
			Case{Name: footer, File: Gzipped(table + footer), Options: skip, Want: want},
			Case{Name: footer, File: table + footer, Schema: "day date, text string, amount double", Options: skip, Want: want})
	}
	Run(t, "csv", append(cases,
		Case{Name: "below text", File: "name,n\nx,1\n2 rows selected\n", Error: "skipFooter"},
		Case{Name: "none after all", File: "k,n\n7,1\nTotal,1\n", Options: Options{"skipFooter": "0"}, Want: "k string, n int\n7|1\nTotal|1"},
		Case{Name: "longer than the file", File: table, Options: Options{"skipFooter": "9"}, Error: "UNABLE_TO_INFER_SCHEMA"}))
}

func TestRepeatedHeaders(t *testing.T) {
	const file = "a,b\nx,y\na,b\nz,w\n"
	many := strings.Repeat("1,2\n", 500)
	Run(t, "csv", []Case{
		{Name: "late", File: "a,b\n" + many + "a,b\n" + many, Want: "a int, b int" + strings.Repeat("\n1|2", 1000)},
		{Name: "among text", File: file, Error: "line 3, column 1: this row is the header again; set the option skipRepeatedHeaders"},
		{Name: "skipped", File: file, Options: Options{"skipRepeatedHeaders": "true"}, Want: "a string, b string\nx|y\nz|w"},
		{Name: "kept", File: file, Options: Options{"skipRepeatedHeaders": "false"}, Want: "a string, b string\nx|y\na|b\nz|w"},
		{Name: "kept in a stored table", File: file, Schema: "a string, b string", Want: "a string, b string\nx|y\na|b\nz|w"},
	})
}

func TestShortRows(t *testing.T) {
	Run(t, "csv", []Case{
		{Name: "padded", File: "id,name,note\n1,bolt,steel\n2,nut\n3\n", Want: "id int, name string, note string\n1|bolt|steel\n2|nut|NULL\n3|NULL|NULL"},
		{Name: "text alone", File: "name,note\nnut\nbolt,steel\npin\n", Want: "name string, note string\nnut|NULL\nbolt|steel\npin|NULL"},
		{Name: "with a schema", File: "1,a\n2\n", Schema: "n int, s string", Want: "n int, s string\n1|a\n2|NULL"},
		{Name: "a line break in a value", File: "id,note,n\n1,a,5\n2,two\nlines,6\n", Error: "line 4, column 1: expected 3 fields"},
		{Name: "a field is missing in the middle", File: "id,n,note\n1,5,a\n2,b\n3,7,c\n", Error: "line 3, column 1: expected 3 fields"},
		{Name: "cut off", File: "id,name,note\n1,bolt,steel\n2,nu", Error: "may be cut off"},
		{Name: "the wrong separator", File: "a;b\nc;d\n", Schema: "x string, y string", Options: Options{"sep": ","}, Error: "option sep"},
	})
}

func TestEmptyRows(t *testing.T) {
	const file, schema = "a,b\n1,x\n,\n2,y\n,\n", "a int, b string"
	const clean, inner, all = schema + "\n1|x\n2|y", schema + "\n1|x\nNULL|NULL\n2|y", schema + "\n1|x\nNULL|NULL\n2|y\nNULL|NULL"
	excel := strings.ReplaceAll(file, "\n", "\r\n")
	Run(t, "csv", []Case{
		{Name: "gaps at the end", File: file, Want: inner},
		{Name: "many at the end", File: file + strings.Repeat(",\n", 50_000), Want: inner},
		{Name: "at the end of a stream", File: Gzipped(file + strings.Repeat(",\n", 50)), Want: inner},
		{Name: "below a comment", File: "# export\n" + file, Want: inner},
		{Name: "before the first record", File: ",\n1,x\n2,y\n", Want: "_c0 int, _c1 string\nNULL|NULL\n1|x\n2|y"},
		{Name: "in one column", File: "a\n1\n\n2\n\n", Want: "a int\n1\nNULL\n2"},
		{Name: "skipped by option", File: file, Options: Options{"skipEmptyRows": "true"}, Want: clean},
		{Name: "kept by option", File: excel, Options: Options{"skipEmptyRows": "false"}, Want: all},
		{Name: "kept with a schema", File: file, Schema: schema, Want: all},
		{Name: "a spreadsheet's with a schema", File: excel, Schema: schema, Want: inner},
		{Name: "a spreadsheet's line ends", File: excel, Want: clean},
		{Name: "a spreadsheet's mark", File: "\ufeff" + file, Want: clean},
		{Name: "a gap above the header", File: ",\n" + file, Want: clean},
		{Name: "a padded title", File: "Sales,\n" + file, Want: clean},
		{Name: "too narrow to be rows", File: "a,b,c\n\n1,2,3\n,\n \n4,5,6\n", Want: "a int, b int, c int\n1|2|3\n4|5|6"},
		{Name: "only inside quotes", File: "a,b\n1,\"\n,\n,\n\"\n", Want: "a int, b string\n1|\n,\n,\n"},
	})
}

func TestNullMarkers(t *testing.T) {
	Run(t, "csv", []Case{
		column(",", "int", "950", "NA=NULL", "N/A=NULL", "NULL", "null=NULL", `\N=NULL`, "#N/A=NULL", " NA =NULL"),
		column(";", "double", "1,5=1.5", "NA=NULL"),
		column(",", "date", "NA=NULL", "2024-01-31"),
		column(",", "boolean", "true", "null=NULL"),
		column(",", "string", "NA", "EU"),
		column(",", "string", "NA"),
		{Name: "one file has only markers", File: "k,v\n1,NA", More: []string{"k,v\n2,5"}, Want: "k int, v int\n1|NULL\n2|5"},
		{Name: "a stated schema", File: "a,b\nNA,NA", Schema: "a int, b string", Want: "a int, b string\nNULL|NA"},
		{Name: "turned off", File: "v\n1\nNA", Options: Options{"nullValue": ""}, Want: "v string\n1\nNA"},
		{Name: "a list", File: "n,s\n-,?\n-999,\"?\"\n5,NA", Options: Options{"nullValue": `["-", "?", "-999"]`}, Want: "n int, s string\nNULL|NULL\nNULL|?\n5|NA"},
		{Name: "not a list", File: "s\n[x]\ny", Options: Options{"nullValue": "[x]"}, Want: "s string\nNULL\ny"},
		{Name: "all in quotes", File: "\"n\",\"s\"\n\"95\",\"-\"\n\"-\",\"\"\n", Options: Options{"nullValue": "-"}, Want: "n int, s string\n95|NULL\nNULL|"},
	})
}

func TestPointBetweenSemicolons(t *testing.T) {
	const file = "town;people\nA;12.500\nB;980\n"
	Run(t, "csv", []Case{
		{Name: "in doubt", File: file, Error: "line 2, column 3: in the value \"12.500\" of `people`", Never: anyMode},
		{Name: "in any mode", File: file, Options: Options{"mode": anyMode}, Error: "decimalSeparator"},
		{Name: "thousands", File: file, Options: Options{"decimalSeparator": ","}, Want: "town string, people int\nA|12500\nB|980"},
		{Name: "fractions", File: file, Options: Options{"decimalSeparator": "."}, Want: "town string, people double\nA|12.5\nB|980.0"},
		{Name: "a stated integer", File: file, Schema: "town string, people int", Want: "town string, people int\nA|12500\nB|980"},
		{Name: "a stated double", File: file, Schema: "town string, people double", Want: "town string, people double\nA|12.5\nB|980.0"},
	})
	table, err := Open("csv", nil, nil, file)
	if err != nil {
		t.Fatal(err)
	}
	if towns, err := tabletest.Read(table, io.RequestAll(table.Schema()[:1])); err != nil || len(towns) != 2 {
		t.Errorf("a query that does not use the column: got %q and %v", towns, err)
	}
}

func TestStrayQuotes(t *testing.T) {
	const inner = "id,name,n\n1,\"The \"Blue\" Inn\",5\n"
	const titles = "id\ttitle\tyear\n1\t\"Unfinished\t1999\n2\tRemix 12\"\t2003\n3\tLast\t2004\n"
	handling := func(name string) Options { return Options{"unescapedQuoteHandling": name} }
	const columns = "id int, name string, n int\n1|"
	Run(t, "csv", []Case{
		{Name: "named", File: inner, Error: "unescapedQuoteHandling", Never: anyMode},
		// These four are as Spark reads them, except that it drops a quote under BACK_TO_DELIMITER.
		{Name: "closing quote", File: inner, Options: handling("STOP_AT_CLOSING_QUOTE"), Want: columns + `The "Blue" Inn|5`},
		{Name: "delimiter", File: inner, Options: handling("STOP_AT_DELIMITER"), Want: columns + `"The "Blue" Inn"|5`},
		{Name: "back", File: inner, Options: handling("BACK_TO_DELIMITER"), Want: columns + `"The "Blue" Inn"|5`},
		{Name: "skip", File: inner, Options: handling("SKIP_VALUE"), Want: columns + "NULL|5"},
		{Name: "rows fused", File: titles, Error: "line 2, column 1: a quote here is closed only on a later line"},
		{Name: "rows fused at commas", File: strings.ReplaceAll(titles, "\t", ","), Error: "option quote"},
		{Name: "rows fused under a schema", File: titles, Schema: "id int, title string, year int", Error: "option quote"},
		{Name: "no quoting", File: titles, Options: Options{"quote": ""}, Want: "id int, title string, year int\n1|\"Unfinished|1999\n2|Remix 12\"|2003\n3|Last|2004"},
		{Name: "one value", File: titles, Options: Options{"quote": `"`}, Want: "id int, title string, year int\n1|Unfinished\t1999\n2\tRemix 12|2003\n3|Last|2004"},
		{Name: "an address", File: "name,address\nBo,\"Main St\nTown, State\"\n", Want: "name string, address string\nBo|Main St\nTown, State"},
	})
}

func TestWhatIsNotPlainText(t *testing.T) {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Name: "a.csv"}); err != nil {
		t.Fatal(err)
	}
	Run(t, "csv", []Case{
		{Name: "tar", File: Gzipped(archive.String()), Error: "it is a tar archive"},
		{Name: "two files", File: Zipped("a.csv", "a\n1", "b.csv", "a\n2"), Error: "zip archive of 2 files"},
		{Name: "a workbook", File: Zipped("[Content_Types].xml", ""), Error: "format xlsx"},
		{Name: "Windows' encoding", File: "name;city\nJos\xe9;M\xe1laga\n", Error: "option encoding", Never: anyMode},
		{Name: "as advised", File: "name;city\nJos\xe9;M\xe1laga\n", Options: Options{"encoding": "windows-1252"}, Want: "name string, city string\nJosé|Málaga"},
	})
}

func TestDecisionsAreReported(t *testing.T) {
	table, err := Open("csv", nil, Options{"skipFooter": "1"}, "Stock\n\nday;qty\n31/12/2024;NA\n01/01/2025;1,5\nEnd\n")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range table.(io.Detecting).Decisions() {
		if got = append(got, fmt.Sprint(d.Subject, "=", d.Value)); d.File != "data/a" || d.Reason == "" {
			t.Errorf("%+v lacks its file or its reason", d)
		}
	}
	const want = `skipFooter=1, sep=";", title rows=1, header=true, skipEmptyRows=true, column day=date, column qty=double`
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

package parquet

import (
	"os"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/tabletest"
)

// The files come from testdata/generate.py. Each has these values, then a row of nulls.
func TestFilesOfOtherEngines(t *testing.T) {
	const (
		common = `b boolean=true|i8 tinyint=-128|i16 smallint=-32768|i32 int=-2147483647|i64 bigint=9223372036854775807|` +
			`f float=1.5|d double=-2.25|d5 decimal(5,2)=-1.23|d15 decimal(15,2)=-1.23|d30 decimal(30,2)=-12345678901234567890.12|` +
			`s string=naïve, and long|dt date=1000-01-01|bin binary=AB|ts timestamp=1200-12-31 23:59:59.999999|` +
			`ntz timestamp_ntz=1969-12-31 23:59:59.5|`
		nested = `|a array<array<int>>=[[1,null],[],null]|m map<string,struct<x:int>>={"k":{"x":1}}`
		spark  = common + `ym interval year to month=1-2|days array<interval day>=[3 00:00:00.000000000]` + nested
	)
	for name, want := range map[string]string{
		"spark":        spark,
		"spark_legacy": spark,
		"duckdb": common + `span interval day to second=3 00:00:01.000000000|clock time(6)=01:02:03|` +
			`id string=00112233-4455-6677-8899-aabbccddeeff` + nested,
		"pyarrow": `u8 smallint=255|u16 int=65535|u32 bigint=4294967295|u64 decimal(20,0)=18446744073709551615|` +
			`half float=-5.9604645E-8|ms timestamp=1969-12-31 23:59:59.999|ns timestamp_ntz(9)=1969-12-31 23:59:59.999999999|` +
			`clock time(3)=01:02:03|d5 decimal(5,2)=-1.23|` +
			`d50 string=-10000000000000000000000000000000000000000.5|fixed binary=AB|` +
			`id string=00000000-0000-0000-0000-0000000000ff|nothing void=NULL`,
	} {
		t.Run(name, func(t *testing.T) {
			data := must(os.ReadFile("testdata/" + name + ".parquet"))
			schema := open(t, data).Schema()
			if long := schema.Index("d50"); long >= 0 {
				schema[long].Type = columnar.String // no decimal holds it
			}
			rows := must(tabletest.Read(openAs(t, data, schema), io.RequestAll(schema)))
			got := strings.Split(rows[0], "|")
			for i, f := range schema {
				got[i] = f.Name + " " + f.Type.String() + "=" + got[i]
			}
			expect(t, got, strings.Split(want, "|")...)
			expect(t, rows[1:], strings.Repeat("|NULL", len(schema))[1:])
		})
	}
}

func TestAppendingNeverRewritesAForeignType(t *testing.T) {
	data := must(os.ReadFile("testdata/pyarrow.parquet"))
	writer, err := Encoding{}.NewAppender(t.Context(), nil, open(t, data).Schema(), asFile(data))
	if writer != nil || err == nil || !strings.Contains(err.Error(), "column u8") {
		t.Errorf("got %v", err)
	}
}

package json_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/vectortest"
	. "github.com/glintdf/glint/io/internal/formattest"
)

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		options := []Options{nil, {"compression": "gzip", "ignoreNullFields": "true"}, {"compression": "zstd", "timeZone": "America/St_Johns", "lineSep": "\r\n"}}[i%3]
		RoundTrip(t, r, "json", vectortest.Schema(r, 1+r.IntN(5), 3), options, nil)
	}
}

func TestWrittenTextIsExact(t *testing.T) {
	const line = `{"s":"\t\u0001é\"","n":null,"t":"2024-01-01T01:02:03.456789Z","d":0.00000001,"f":"-Infinity","m":{"1":[]}}` + "\n"
	schema := Schema(t, "s string, n int, t timestamp, d decimal(9,8), f double, m map<int,array<int>>")
	if got, err := Write("json", nil, schema, Rows(t, schema, line)); err != nil || got != line {
		t.Errorf("got %s and %v", got, err)
	}
	if _, err := Write("json", nil, Schema(t, "s struct<a:int,a:int>")); err == nil {
		t.Error("wrote two fields of one name")
	}
}

func TestAppend(t *testing.T) {
	schema := Schema(t, "a bigint")
	row := Rows(t, schema, `{"a":2}`)
	for name, old := range map[string]string{"a.json": `{"a":1}`, "a.json.gz": Gzipped(`{"a":1}`)} {
		file, err := Append(t, name, old, schema, row)
		if got, _ := Read("json", nil, Options{"mode": "dropmalformed"}, file); err != nil || got != "a bigint\n1\n2" || !strings.HasPrefix(file, old) {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
	for _, old := range []string{`[{"a":1}]`, Gzipped(`{"a":1}`)} {
		if file, err := Append(t, "a.json", old, schema, row); err == nil || file != old {
			t.Errorf("appended to %q", old)
		}
	}
}

package jsoncodec

import (
	"math/rand/v2"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
)

func TestLinesAgreeWithRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		schema := vectortest.Schema(r, 1+r.IntN(4), 1)
		batch := vectortest.Batch(r, schema, r.IntN(400))
		e := NewLineEncoder(columnar.Struct(schema...), ReadOptions(io.NewOptions(nil), temporal.UTC), "\n")
		got := e.AppendLines(nil, nil, batch)
		e.sheet = nil
		if want := e.AppendLines(nil, nil, batch); string(got) != string(want) {
			t.Fatalf("%v: got\n%s\nwant\n%s", schema, got, want)
		}
	}
}

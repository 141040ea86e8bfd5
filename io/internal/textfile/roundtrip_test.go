package textfile_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/internal/formattest"
)

var tables = flag.Int("tables", 600, "how many random tables to write and read back; a peer writes a share of them")

func TestWhatGlintWroteReadsBackWithNoOption(t *testing.T) {
	texts := slices.Concat(lookalikes, awkward, []string{`\`, `a\"b`, `"a\\`, "\ufeffa", "a\rb", "a\x00"})
	types := append(slices.Sorted(maps.Keys(samples)), "string", "string", "string", "string", "string", "string")
	for seed := range uint64(*tables) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows := pick(r, []int{1, 1, 2, 3, 3, 6, 12, 250})
		want := randomTable(r, rows, texts, types, texts)
		schema, batch := want.batch(t)
		split := r.IntN(rows + 1)
		for _, format := range []string{"csv", "tsv", "json"} {
			if format != "json" && looksHeaderless(want) {
				continue
			}
			file, err := formattest.Write(format, nil, schema, []*columnar.Batch{batch.Slice(nil, 0, split), batch.Slice(nil, split, rows)}...)
			if err != nil {
				t.Fatal(err)
			}
			var got table
			read, err := formattest.Open(format, nil, nil, file)
			if err == nil {
				got, err = modelOf(t, read)
			}
			if err == nil {
				err = want.compare(got)
			}
			if err != nil {
				t.Errorf("seed %d, %s: %v\nwrote %.400q\n  got %.600v\n want %.600v", seed, format, err, file, got, want)
			}
		}
	}
}

// looksHeaderless reports the one documented exception: a table of only text, with no null, in which a name and a value
// below it both look like numbers, dates or booleans. Its file can be, byte for byte, a headerless one that quotes every field.
func looksHeaderless(t table) bool {
	isOther := func(c column) bool { return c.Type != "string" || slices.Contains(c.Values, nil) }
	return !slices.ContainsFunc(t, isOther) && !slices.ContainsFunc(t, func(c column) bool { return !slices.Contains(lookalikes, c.Name) })
}

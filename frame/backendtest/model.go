package backendtest

// The property tests run each operator over random tables, under random settings, and compare its rows with those of
// a model that works on plain Go values, a row at a time. This file has the tables and the model's comparisons.

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io/memtable"
)

type row = []any

// The columns of every random table. A and B draw on values that all of a case's tables share, so that they match.
const (
	colID      = iota // the row's position
	colA              // of an orderable type
	colA2             // of A's type
	colB              // of another
	colN              // a small bigint
	colPayload        // of any type
	tableWidth
)

// A world is one random case.
type world struct {
	*testing.T
	*rand.Rand
	session  *frame.Session
	remote   bool
	settings []string
	a, b, n  *columnar.Vector
	payload  *columnar.Type
}

func (suite Suite) forAllWorlds(t *testing.T, property func(w *world)) {
	t.Parallel()
	spillDir := t.TempDir()
	for seed := range suite.Seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{T: t, remote: suite.Remote, Rand: rand.New(rand.NewPCG(uint64(seed), 1)), session: suite.session(t, frame.SpillDir(spillDir))}
			w.set("glint.threads", "1", "2", "5")
			w.set("glint.batch.rows", "1", "7", "64", "4096")
			w.set("glint.optimizer.enabled", "true", "false")
			w.set("glint.spill.threshold", "auto", "auto", "1", "4k")
			w.set("spark.io.compression.codec", "lz4", "snappy", "zstd", "none")
			w.set("spark.sql.shuffle.partitions", "auto", "1", "3", "16")
			w.set("spark.shuffle.sort.bypassMergeThreshold", "0", "200")
			w.a, w.b, w.payload = w.pool(), w.pool(), vectortest.Type(w.Rand, 2)
			w.n = columnar.Of(nil, columnar.BigInt, []int64{0, 0, 1, 2, 3, -5, 1000})
			w.n.SetNull(nil, 0)
			property(w)
			if left, err := os.ReadDir(spillDir); len(left) > 0 || err != nil {
				t.Errorf("spill files remain: %v, %v", left, err)
			}
		})
	}
}

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *world) set(key string, choices ...string) {
	value := pick(w, choices...)
	w.settings = append(w.settings, key+"="+value)
	must(w.T, w.session.Set(key, value))
}

func (w *world) pool() *columnar.Vector {
	for {
		if t := vectortest.Type(w.Rand, pick(w, 0, 0, 2)); t.IsOrderable() {
			return vectortest.Vector(w.Rand, t, pick(w, 3, 12, 60)).Flatten(nil)
		}
	}
}

// draw returns n of a pool's values, in any form.
func (w *world) draw(pool *columnar.Vector, n int) *columnar.Vector {
	codes := make([]int32, n)
	for i := range codes {
		codes[i] = w.Int32N(int32(pool.Len))
	}
	return pick(w, pool.Take(nil, codes), pool.Take(nil, codes), columnar.NewDictionary(nil, pool, codes), pool.Repeat(nil, w.IntN(pool.Len), n))
}

// table returns a random table of up to about size rows, with its columns' names after a prefix, and its rows.
func (w *world) table(prefix string, size int) (*frame.DataFrame, []row) {
	var schema columnar.Schema
	for i, t := range []*columnar.Type{columnar.BigInt, w.a.Type, w.a.Type, w.b.Type, columnar.BigInt, w.payload} {
		schema = append(schema, columnar.Field{Name: prefix + []string{"id", "a", "a2", "b", "n", "payload"}[i], Type: t})
	}
	decoder, err := govalue.NewRowDecoder(schema, reflect.TypeFor[row](), time.UTC)
	must(w.T, err)
	var batches []*columnar.Batch
	var rows []row
	for range pick(w, 0, 1, 1, 2, 3, 4, 4, 4) {
		n := w.IntN(size / 2)
		ids := make([]int64, n)
		for i := range ids {
			ids[i] = int64(len(rows) + i)
		}
		batch := &columnar.Batch{Len: n, Columns: []*columnar.Vector{
			columnar.Of(nil, columnar.BigInt, ids), w.draw(w.a, n), w.draw(w.a, n), w.draw(w.b, n), w.draw(w.n, n), vectortest.Vector(w.Rand, w.payload, n),
		}}
		decoded := make([]row, n)
		must(w.T, decoder.Decode(batch, reflect.ValueOf(decoded), 0))
		batches, rows = append(batches, batch), append(rows, decoded...)
	}
	return w.session.FromTable("random", memtable.New(schema, batches...)), rows
}

// expectInOrder requires the frame to give exactly these rows.
func (w *world) expectInOrder(df *frame.DataFrame, want []row) { w.expect(df, want, func([]string) {}) }

// expectAnyOrder requires the frame to give these rows in any order.
func (w *world) expectAnyOrder(df *frame.DataFrame, want []row) { w.expect(df, want, slices.Sort) }

func (w *world) expect(df *frame.DataFrame, want []row, arrange func([]string)) {
	var got []row
	err := df.Collect(w.Context(), &got)
	gotKeys, wantKeys := mapped(got, keyOf), mapped(want, keyOf)
	arrange(gotKeys)
	arrange(wantKeys)
	if err == nil && slices.Equal(gotKeys, wantKeys) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && gotKeys[i] == wantKeys[i] {
		i++
	}
	plan, _ := df.Explain(w.Context())
	w.Fatalf("error %v; %d rows for %d; at row %d\n got %s\nwant %s\na %s, b %s, payload %s\n%s\n%s", err, len(got), len(want), i,
		append(gotKeys, "")[i], append(wantKeys, "")[i], w.a.Type, w.b.Type, w.payload, w.settings, plan[strings.Index(plan, "== Physical")+1:])
}

// expectOperator requires an operator to be in the plan that runs, if that is Glint's.
func (w *world) expectOperator(df *frame.DataFrame, name string) {
	if w.remote {
		return
	}
	plan, err := df.ExplainAnalyze(w.Context())
	must(w.T, err)
	if !strings.Contains("\n"+strings.ReplaceAll(plan, "  ", ""), "\n"+name) {
		w.Fatalf("no %s in\n%s", name, plan)
	}
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func filtered(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func project(rows []row, columns ...int) []row {
	return mapped(rows, func(r row) row { return mapped(columns, func(c int) any { return r[c] }) })
}

// groups returns the rows that agree in the given columns, in order of first appearance.
func groups(rows []row, columns ...int) (all [][]row) {
	index := map[string]int{}
	for i, key := range mapped(project(rows, columns...), keyOf) {
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, nil)
		}
		all[index[key]] = append(all[index[key]], rows[i])
	}
	return all
}

// keyOf spells a row so that two are equal when SQL groups them together: all NaNs are one, and so are both zeros.
func keyOf(r row) string { return spell(r) }

func spell(value any) string {
	switch v := value.(type) {
	case float32:
		return fmt.Sprint(v + 0)
	case float64:
		return fmt.Sprint(v + 0)
	case string, []byte:
		return fmt.Sprintf("%q", v)
	case []any:
		return "[" + strings.Join(mapped(v, spell), " ") + "]"
	case map[string]any:
		return spellMap(v)
	case map[any]any:
		return spellMap(v)
	}
	return fmt.Sprint(value)
}

func spellMap[K comparable](m map[K]any) string {
	pairs := mapped(slices.Collect(maps.Keys(m)), func(k K) string { return spell(k) + ":" + spell(m[k]) })
	slices.Sort(pairs)
	return "{" + strings.Join(pairs, " ") + "}"
}

// order is Spark's ascending order: null first, NaN last, arrays and structs element by element.
func order(x, y any) int {
	if x == nil || y == nil {
		return bit(x != nil) - bit(y != nil)
	}
	switch x := x.(type) {
	case bool:
		return bit(x) - bit(y.(bool))
	case float32, float64:
		return -cmp.Compare(-reflect.ValueOf(x).Float(), -reflect.ValueOf(y).Float()) // Go puts NaN first.
	case string:
		return strings.Compare(x, y.(string))
	case []byte:
		return bytes.Compare(x, y.([]byte))
	case time.Time:
		return x.Compare(y.(time.Time))
	case decimal.Number:
		return x.Unscaled.Cmp(y.(decimal.Number).Unscaled)
	case []any:
		return slices.CompareFunc(x, y.([]any), order)
	case map[string]any: // a struct, whose fields are named in order
		return order(fieldValues(x), fieldValues(y.(map[string]any)))
	}
	return cmp.Compare(reflect.ValueOf(x).Int(), reflect.ValueOf(y).Int())
}

func fieldValues(record map[string]any) []any {
	return mapped(slices.Sorted(maps.Keys(record)), func(name string) any { return record[name] })
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/tabletest"
)

func write(t testing.TB, encoding Encoding, schema columnar.Schema, batches ...*columnar.Batch) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := tabletest.Write(files.NewSink(encoding, files.Target{Writer: &out}), schema, batches...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func asFile(data []byte) files.File {
	return files.File{ReaderAt: bytes.NewReader(data), Name: "test.parquet", Size: int64(len(data))}
}

func open(t testing.TB, data []byte) *files.Table { return openAs(t, data, nil) }

func openAs(t testing.TB, data []byte, stated columnar.Schema) *files.Table {
	t.Helper()
	table, err := files.Open(t.Context(), Format{}, files.Reader(bytes.NewReader(data)), files.ReadOptions{Schema: stated})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// read returns the rows of a file that the predicates do not rule out.
func read(t testing.TB, data []byte, predicates ...io.Predicate) []string {
	t.Helper()
	table := open(t, data)
	request := io.RequestAll(table.Schema())
	request.Predicates = func() []io.Predicate { return predicates }
	rows, err := tabletest.Read(table, request)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func expect(t testing.TB, got []string, want ...string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d is %s, want %s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}

// checkSelections reads as a filtering scan does: in batches of any size, asking
// for some columns of some rows.
func checkSelections(t *testing.T, r *rand.Rand, data []byte, want [][]string) {
	t.Helper()
	table := open(t, data)
	request := io.RequestAll(table.Schema())
	request.BatchRows, request.Threads = 1+r.IntN(1+len(want[0])/4), 1+r.IntN(4)
	scan, err := table.Scan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	defer scan.Close()
	a, readers, first := new(columnar.Arena), []io.Reader{scan.NewReader(), scan.NewReader()}, 0
	if r.IntN(2) == 0 { // so small that batches end with pages, and columns are decoded ahead
		a.SetBudget(columnar.Budget{BatchBytes: 64 << r.IntN(12), HeldBytes: 1024 << r.IntN(10)})
	}
	for reader := readers[0]; must(reader.Claim()); reader = readers[r.IntN(2)] {
		for n := must(reader.Next(a)); n > 0; first, n = first+n, must(reader.Next(a)) {
			for c := range want {
				density := []float64{-1, 0, 0.002, 0.1, 0.9, 1, 1}[r.IntN(7)]
				if density < 0 {
					continue
				}
				selection, expected := []int32{}, []string{}
				for row := range n {
					if r.Float64() < density {
						selection, expected = append(selection, int32(row)), append(expected, want[c][first+row])
					}
				}
				if density == 1 {
					selection = nil
				}
				expect(t, vectortest.Texts(must(reader.Column(a, c, selection))), expected...)
			}
			a.Reset()
		}
	}
	if first != len(want[0]) {
		t.Fatalf("read %d rows of %d", first, len(want[0]))
	}
}

func checkSummaries(t *testing.T, table io.Table, batches []*columnar.Batch) {
	t.Helper()
	rows := columnar.NewBatchBuilder(table.Schema().Types())
	for _, batch := range batches {
		rows.Append(batch)
	}
	for c, column := range rows.Finish().Columns {
		got, known := table.(io.Summarized).Summary(c)
		if !known {
			if column.Type.IsInteger() {
				t.Fatalf("no summary of %v", column.Type)
			}
			continue
		}
		values := column.SortedValues()
		if got.Rows != int64(column.Len) || got.Rows-got.Nulls != int64(values.Len) || got.Min == nil && values.Len > 0 && column.Type.IsInteger() ||
			got.Min != nil && (columnar.Compare(got.Min, 0, values, 0) != 0 || columnar.Compare(got.Max, 0, values, values.Len-1) != 0) {
			t.Fatalf("%+v does not sum up %v", got, vectortest.Texts(column))
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		schema, longest := vectortest.Schema(r, 1+r.IntN(4), 3), 300
		encoding := Encoding{compressions()[r.IntN(len(compressions()))], 100 + r.IntN(1000)}
		if seed%40 == 0 { // several pages, and groups that are cut into morsels
			schema, longest, encoding = vectortest.Schema(r, 2, 1), 60_000, Encoding{RowGroupRows: 1 << 20}
		}
		var batches []*columnar.Batch
		want := make([][]string, len(schema))
		for range r.IntN(6) {
			batch := vectortest.Batch(r, schema, 1+r.IntN(longest))
			batches = append(batches, batch)
			for c, column := range batch.Columns {
				want[c] = append(want[c], vectortest.Texts(column)...)
			}
		}
		data := write(t, encoding, schema, batches...)
		if got := open(t, data).Schema(); !got.Equal(schema) {
			t.Fatalf("seed %d: wrote %v, read %v", seed, schema, got)
		}
		t.Logf("seed %d: %v", seed, schema)
		checkSummaries(t, open(t, data), batches)
		checkSelections(t, r, data, want)
	}
}

// withoutFields drops some struct fields of a type, and of a vector of it.
func withoutFields(r *rand.Rand, v *columnar.Vector) *columnar.Vector {
	if !v.Type.IsNested() {
		return v
	}
	out := *v.Flatten(nil)
	children := out.Children
	if v.Type.Elem != nil {
		if v.Type.Kind == columnar.KindArray {
			out.Children = []*columnar.Vector{withoutFields(r, children[0])}
			out.Type = columnar.Array(out.Children[0].Type)
		}
		return &out
	}
	out.Type, out.Children = columnar.Struct(), nil
	for i, f := range v.Type.Fields {
		if r.IntN(2) == 0 {
			child := withoutFields(r, children[i])
			out.Children = append(out.Children, child)
			out.Type.Fields = append(out.Type.Fields, columnar.Field{Name: f.Name, Type: child.Type})
		}
	}
	return &out
}

func TestPrunedFields(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		schema := columnar.Schema{{Name: "s", Type: columnar.Struct(vectortest.Schema(r, 3, 3)...)}}
		batch := vectortest.Batch(r, schema, 50)
		pruned := withoutFields(r, batch.Columns[0])
		request := io.RequestAll(columnar.Schema{{Name: "s", Type: pruned.Type}})
		expect(t, must(tabletest.Read(open(t, write(t, Encoding{}, schema, batch)), request)), vectortest.Texts(pruned)...)
	}
}

var numbers = columnar.Schema{{Name: "n", Type: columnar.BigInt}}

func sequence(from, to int) *columnar.Batch {
	values := make([]int64, to-from)
	for i := range values {
		values[i] = int64(from + i)
	}
	return &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, values)}, Len: len(values)}
}

func TestShortRunsShareRowGroups(t *testing.T) {
	var batches []*columnar.Batch
	for i := range 100 {
		batches = append(batches, sequence(10*i, 10*i+10))
	}
	data := write(t, Encoding{RowGroupRows: 250}, numbers, batches...)
	if groups := len(must(inspect(asFile(data))).groups); groups != 4 {
		t.Errorf("got %d row groups, want 4", groups)
	}
	expect(t, read(t, data), vectortest.Rows(sequence(0, 1000))...)
}

func TestLargeRowGroupIsSharedAndReadByPages(t *testing.T) {
	const rows = 3 << 20
	table := open(t, write(t, Encoding{RowGroupRows: rows}, numbers, sequence(0, rows)))
	request := io.RequestAll(numbers)
	request.Threads = 4
	scan := must(table.Scan(t.Context(), request))
	defer scan.Close()
	if scan.Morsels() < request.Threads {
		t.Errorf("%d morsels leave workers idle", scan.Morsels())
	}
	a, reader, next := new(columnar.Arena), scan.NewReader(), int64(0)
	for must(reader.Claim()) {
		for n := must(reader.Next(a)); n > 0; n = must(reader.Next(a)) {
			if v := must(reader.Column(a, 0, nil)); v.Int64(0) != next || v.Int64(n-1) != next+int64(n-1) {
				t.Fatalf("the batch at row %d starts with %d", next, v.Int64(0))
			}
			if next += int64(n); reader.Size() > 1<<20 {
				t.Fatalf("the reader holds %d bytes", reader.Size())
			}
			a.Reset()
		}
	}
	if next != rows {
		t.Errorf("read %d rows", next)
	}
}

func TestStringsKeepTheirDictionary(t *testing.T) {
	schema := columnar.Schema{{Name: "s", Type: columnar.String}}
	column := columnar.TextScalar(columnar.String, "again and again").Repeat(nil, 0, 10_000)
	table := open(t, write(t, Encoding{}, schema, &columnar.Batch{Columns: []*columnar.Vector{column}, Len: column.Len}))
	var bases []*columnar.Vector
	err := io.ForEachBatch(must(table.Scan(t.Context(), io.RequestAll(schema))), 1, func(_ *columnar.Arena, b *columnar.Batch) error {
		bases = append(bases, b.Columns[0].Base)
		return nil
	})
	if bases = slices.Compact(bases); err != nil || len(bases) != 1 || bases[0] == nil || !bases[0].Frozen {
		t.Errorf("want one frozen dictionary, got %v, %v", bases, err)
	}
}

func TestStatistics(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const rows, sparseValues = 100_000, 1000
	schema := columnar.Schema{numbers[0], {Name: "sparse", Type: columnar.BigInt}}
	batch, sparse := sequence(0, rows), columnar.NewBuilder(columnar.BigInt)
	for i := range rows {
		if i%10 == 0 {
			sparse.AppendNull()
		} else {
			columnar.Append(sparse, 1000*r.Int64N(sparseValues))
		}
	}
	batch.Columns = append(batch.Columns, sparse.Finish())
	got := must(open(t, write(t, Encoding{RowGroupRows: 10_000}, schema, batch)).Statistics(t.Context(), []int{0, 1}))
	n, s := got.Columns[0], got.Columns[1]
	if got.Rows != rows || n.Distinct != rows || n.Min.Int64(0) != 0 || n.Max.Int64(0) != rows-1 {
		t.Errorf("%d rows, n: %+v", got.Rows, n)
	}
	if s.Nulls != rows/10 || s.Distinct < sparseValues*0.9 || s.Distinct > sparseValues*1.1 {
		t.Errorf("sparse: %+v", s)
	}
}

func TestStructWithoutFieldsIsRefused(t *testing.T) {
	_, err := Encoding{}.NewWriter(nil, columnar.Schema{{Name: "s", Type: columnar.Array(columnar.Struct())}})
	if err == nil || !strings.Contains(err.Error(), "without fields") {
		t.Errorf("got %v", err)
	}
}

// Each chunk is one page, which the workers of a cut row group share.
func TestWorkersShareARowGroup(t *testing.T) {
	const rows, workers = 100_000, 3
	r, schema := rand.New(rand.NewPCG(1, 0)), columnar.Schema{{Name: "a", Type: columnar.BigInt}, {Name: "b", Type: columnar.String}}
	want, fields := make([][]string, len(schema)), make([]sharedRow, rows)
	for i := range fields {
		fields[i] = sharedRow{r.Int64N(1000), fmt.Sprint("text that is long, ", r.IntN(1000))}
		want[0], want[1] = append(want[0], fmt.Sprint(fields[i].A)), append(want[1], vectortest.Texts(columnar.TextScalar(columnar.String, fields[i].B))...)
	}
	var file bytes.Buffer
	if err := parquetgo.Write(&file, fields, parquetgo.PageBufferSize(1<<30), parquetgo.Compression(&parquetgo.Snappy)); err != nil {
		t.Fatal(err)
	}
	request := io.RequestAll(schema)
	request.Threads = workers
	scan := must(open(t, file.Bytes()).Scan(t.Context(), request))
	defer scan.Close()
	var running sync.WaitGroup
	got := make([][2][]string, scan.Morsels())
	for m := range got {
		reader := scan.NewReader()
		must(reader.Claim())
		running.Go(func() {
			for n := must(reader.Next(nil)); n > 0; n = must(reader.Next(nil)) {
				for c := range schema {
					got[m][c] = append(got[m][c], vectortest.Texts(must(reader.Column(nil, c, nil)))...)
				}
			}
		})
	}
	if running.Wait(); len(got) < 2 {
		t.Fatal("the row group was not cut")
	}
	for c := range schema {
		var all []string
		for _, morsel := range got {
			all = append(all, morsel[c]...)
		}
		expect(t, all, want[c]...)
	}
}

type sharedRow struct {
	A int64  `parquet:"a"`
	B string `parquet:"b"`
}

func inspect(file files.File) (*part, error) {
	return newPart(must(meta.ReadFooter(file, file.Size)), nil)
}

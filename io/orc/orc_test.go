package orc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	_ "github.com/glintdf/glint/io/web"
)

// Spark wrote the files in testdata; see write.py there.
var completeFiles = []string{"all-snappy", "all-0.11", "all-unindexed"}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pathOf(name string) string { return "testdata/" + name + ".orc" }

func newSession(t *testing.T, zone string) *frame.Session {
	session, err := frame.NewSession(frame.TimeZone(zone), frame.Threads(3), frame.Config("glint.batch.rows", "333"))
	check(t, err)
	t.Cleanup(func() { check(t, session.Close()) })
	return session
}

// model computes the rows that Spark was asked to write.
func model(t *testing.T, session *frame.Session) *frame.DataFrame {
	columns, err := os.ReadFile("testdata/columns.sql")
	check(t, err)
	return session.SQL("SELECT " + strings.ReplaceAll(strings.TrimSpace(string(columns)), "\n", ",\n") + " FROM range(3000)")
}

// texts returns the schema, and then each row.
func texts(t *testing.T, df *frame.DataFrame) (rows []string) {
	t.Helper()
	schema, err := df.Schema(t.Context())
	check(t, err)
	check(t, df.Select("string(struct(*))").Collect(t.Context(), &rows))
	return slices.Insert(rows, 0, schema.String())
}

func wantSame(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d is\n%s, want\n%s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
}

func TestEveryTypeAndEncodingReadsAsItWasWritten(t *testing.T) {
	session := newSession(t, "UTC")
	for name, query := range map[string]func(*frame.DataFrame) *frame.DataFrame{
		"all":         func(df *frame.DataFrame) *frame.DataFrame { return df },
		"a few rows":  func(df *frame.DataFrame) *frame.DataFrame { return df.Filter("id IN (3, 999, 1000, 2500, 2999)") },
		"some fields": func(df *frame.DataFrame) *frame.DataFrame { return df.Select("record.inner.flag", "map_keys(pairs)") },
		"the footer": func(df *frame.DataFrame) *frame.DataFrame {
			return df.Select("count(*)", "count(late)", "min(widths)", "max(small)", "min(day)", "count(record)", "max(real)")
		},
	} {
		want := texts(t, query(model(t, session)))
		for _, file := range completeFiles {
			t.Run(name+"/"+file, func(t *testing.T) { wantSame(t, texts(t, query(session.Read().Load("", pathOf(file)))), want) })
		}
	}
}

func TestWorkersShareAStripe(t *testing.T) {
	defer func(usual int64) { leastMorselRows = usual }(leastMorselRows)
	leastMorselRows = 1
	f := open(t, "all-0.11")
	request := io.RequestAll(f.part.Schema())
	request.Threads = 3
	scan, err := f.part.Scan(t.Context(), f.File, request)
	if check(t, err); scan.Morsels() != 3 {
		t.Errorf("three row groups make %d morsels", scan.Morsels())
	}
	session := newSession(t, "UTC")
	wantSame(t, texts(t, session.Read().Load("orc", pathOf("all-0.11"))), texts(t, model(t, session)))
}

func TestARemoteFileIsFetchedOnlyInPart(t *testing.T) {
	content, err := os.ReadFile(pathOf("all-0.11"))
	check(t, err)
	var fetched atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var from, to int64
		_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &from, &to)
		fetched.Add(to - from + 1)
		http.ServeContent(w, r, "", time.Unix(1e9, 0), bytes.NewReader(content))
	}))
	defer server.Close()
	session := newSession(t, "UTC")
	remote, local := session.Read().Load("orc", server.URL), model(t, session)
	wantSame(t, texts(t, remote.Filter("id > 2500").Select("colour")), texts(t, local.Filter("id > 2500").Select("colour")))
	if fetched.Load() > int64(len(content))/4 {
		t.Errorf("%d bytes of %d were fetched for two columns", fetched.Load(), len(content))
	}
	wantSame(t, texts(t, remote), texts(t, local))
}

// Spark has Java's writer, and pyarrow that of C++.
func TestPyarrowsFiles(t *testing.T) {
	python := os.Getenv("GLINT_TEST_PYTHON")
	if python == "" {
		t.Skip("needs pyarrow: set GLINT_TEST_PYTHON, as .ci/with-python does")
	}
	session, folder := newSession(t, "UTC"), t.TempDir()
	rows := model(t, session).Drop("wall", "months", "span")
	check(t, rows.Write().Parquet(t.Context(), filepath.Join(folder, "rows.parquet")))
	script := exec.CommandContext(t.Context(), python, "-c", `
import pyarrow as pa, pyarrow.orc as orc, pyarrow.parquet as pq
rows = pq.read_table("rows.parquet")
orc.write_table(rows, "0.orc", row_index_stride=500, compression="zstd", dictionary_key_size_threshold=0.5, stripe_size=10000)
orc.write_table(rows, "1.orc", row_index_stride=500, file_version="0.11")
orc.write_table(pa.table({"at": pa.array([-1500000001, 1], pa.timestamp("ns"))}), "nanos.orc")
orc.write_table(pa.table({"at": pa.array([0] * 5000 + [1001], pa.timestamp("ns"))}), "late.orc")`)
	script.Dir = folder
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	read := func(name string) *frame.DataFrame { return session.Read().Load("orc", filepath.Join(folder, name)) }
	for _, filter := range []string{"true", "id IN (3, 999, 2700)", "instant > TIMESTAMP'1970-03-01' AND text < '2800' AND price > 90"} {
		want := texts(t, rows.Filter(filter))
		wantSame(t, texts(t, read("0.orc").Filter(filter)), want)
		wantSame(t, texts(t, read("1.orc").Filter(filter)), want)
	}
	wantSame(t, texts(t, read("nanos.orc"))[1:], []string{"{1969-12-31 23:59:58.499999999}", "{1970-01-01 00:00:00.000000001}"})
	if err := read("late.orc").Select("max(at)").Run(t.Context()); err == nil || !strings.Contains(err.Error(), "timestamp(9)") {
		t.Errorf("late nanoseconds: got %v", err)
	}
	stated := session.Read().Schema("at timestamp").Load("orc", filepath.Join(folder, "late.orc"))
	wantSame(t, texts(t, stated.Select("max(at)"))[1:], []string{"{1970-01-01 00:00:00.000001}"})
}

func TestEveryCodec(t *testing.T) {
	session := newSession(t, "UTC")
	for _, codec := range []string{"lzo", "lz4", "zstd"} {
		wantSame(t, texts(t, session.SQL("FROM orc.`"+pathOf("text-"+codec)+"`")), texts(t, model(t, session).Select("id", "text")))
	}
}

func TestTimestampsShowTheirWritersClock(t *testing.T) {
	want := []string{
		"at timestamp", "{0900-03-04 05:06:07}", "{1850-01-01 00:00:00}", "{1969-12-31 15:00:00.25}",
		"{2024-01-01 12:00:00}", "{2024-07-01 12:00:00}", "{2024-11-03 01:30:00}", "{2024-11-03 01:30:00}",
	}
	for zone, distinct := range map[string]string{"UTC": "{1}", "Asia/Tokyo": "{1}", "America/Los_Angeles": "{2}"} {
		session := newSession(t, zone)
		times := session.Read().Load("orc", pathOf("los-angeles"))
		wantSame(t, texts(t, times), want)
		wantSame(t, texts(t, session.Read().Schema("at timestamp_ntz").Load("orc", pathOf("los-angeles")))[1:], want[1:])
		// Only the writer's own zone has that hour twice.
		wantSame(t, texts(t, times.Filter("at > '2024-11-01'").Select("count(DISTINCT at)"))[1:], []string{distinct})
	}
}

func TestHivesNumberedColumnsAndEmptyFiles(t *testing.T) {
	folder := t.TempDir()
	content, err := os.ReadFile(pathOf("numbered"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(folder, "000000_0"), content, 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "000001_0"), nil, 0o600))
	table := newSession(t, "UTC").Read().Schema("id bigint, name string, added int").Load("orc", folder)
	wantSame(t, texts(t, table)[1:], []string{"{0, null, null}", "{1, 0001x, null}", "{2, 0002xx, null}"})
}

// An openFile is one in memory, below the engine.
type openFile struct {
	files.File
	part files.Part
}

func inspect(t testing.TB, content []byte) (openFile, error) {
	file := files.File{ReaderAt: bytes.NewReader(content), Size: int64(len(content))}
	part, err := format{temporal.UTC}.Inspect(t.Context(), file, nil, 1)
	return openFile{file, part}, err
}

func open(t *testing.T, name string) openFile {
	content, err := os.ReadFile(pathOf(name))
	check(t, err)
	f, err := inspect(t, content)
	check(t, err)
	return f
}

// eachBatch calls visit with each batch's first row and its length.
func (f openFile) eachBatch(t testing.TB, request io.Request, budget columnar.Budget, visit func(a *columnar.Arena, r io.Reader, first, n int) error) error {
	scan, err := f.part.Scan(t.Context(), f.File, request)
	if err != nil {
		return err
	}
	defer scan.Close()
	a, r := columnar.BorrowArena(), scan.NewReader()
	defer a.Return()
	a.SetBudget(budget)
	for {
		a.Reset()
		if claimed, err := r.Claim(); !claimed {
			return err
		}
		for {
			n, err := r.Next(a)
			if n > 0 {
				err = visit(a, r, int(r.(io.Positioned).Position().Row), n)
			}
			if err != nil {
				return err
			}
			if n == 0 {
				break
			}
			a.Reset()
		}
	}
}

// columns returns a copy of each.
func (f openFile) columns(t *testing.T) []*columnar.Vector {
	all := columnar.NewBatchBuilder(f.part.Schema().Types())
	check(t, f.eachBatch(t, io.RequestAll(f.part.Schema()), columnar.Budget{}, func(a *columnar.Arena, r io.Reader, _, _ int) error {
		for i, column := range all.Columns {
			v, err := r.Column(a, i, nil)
			check(t, err)
			column.AppendVector(v)
		}
		return nil
	}))
	return all.Finish().Columns
}

func TestColumnsCanBeLeftOutOfAnyBatchesAndRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range completeFiles {
		f := open(t, name)
		whole := f.columns(t)
		for range 5 {
			request := io.RequestAll(f.part.Schema())
			request.BatchRows = 1 + random.IntN(700)
			rarity := 1 + random.IntN(1+2000/request.BatchRows)
			check(t, f.eachBatch(t, request, columnar.Budget{}, func(a *columnar.Arena, r io.Reader, first, n int) error {
				for i := range whole {
					if random.IntN(rarity) > 0 {
						continue
					}
					selection := slices.DeleteFunc(a.Sequence(0, n), func(int32) bool { return random.IntN(3) == 0 })
					got, err := r.Column(a, i, selection)
					check(t, err)
					wantSame(t, vectortest.Texts(got), vectortest.Texts(whole[i].Slice(a, first, first+n).Take(a, selection)))
				}
				return nil
			}))
		}
	}
}

// rowsKept marks those that a scan with one predicate gives.
func (f openFile) rowsKept(t *testing.T, predicate io.Predicate) (kept [3000]bool, count int) {
	request := io.RequestAll(f.part.Schema())
	request.Predicates = func() []io.Predicate { return []io.Predicate{predicate} }
	check(t, f.eachBatch(t, request, columnar.Budget{}, func(_ *columnar.Arena, _ io.Reader, first, n int) error {
		columnar.Fill(kept[first:first+n], true)
		count += n
		return nil
	}))
	return kept, count
}

func TestStatisticsRuleOutRowGroupsAndNeverARowThatMatches(t *testing.T) {
	random, f := rand.New(rand.NewPCG(3, 4)), open(t, "all-snappy")
	selective := []string{"id", "falling", "late", "price", "text", "day", "instant", "wall"}
	for c, column := range f.columns(t) {
		if column.Type.IsNested() {
			continue
		}
		name := f.part.Schema()[c].Name
		for _, row := range []int{0, 1, 2, 5, 999, 1000, 1500, 1501, 2500, 2999, random.IntN(3000)} {
			predicate := io.Predicate{Column: c, Op: io.Op(random.IntN(int(io.IsNull))), Values: column.Scalar(row)}
			if row == 2500 {
				predicate.Op = io.In
			}
			if column.IsNull(row) {
				predicate = io.Predicate{Column: c, Op: io.IsNull + io.Op(random.IntN(2))}
			}
			kept, count := f.rowsKept(t, predicate)
			for i := range kept {
				value, null := column.Scalar(i), column.IsNull(i)
				if !kept[i] && predicate.MayMatch(io.Zone{Min: value, Max: value, NoNulls: !null, AllNulls: null}) {
					t.Fatalf("%s: test %d against row %d lost row %d", name, predicate.Op, row, i)
				}
			}
			// The first group of days has a Julian one, and so no bounds.
			if row == 2500 && slices.Contains(selective, name) && count > 1000*(1+columnar.Bit(name == "day")) {
				t.Errorf("%s: %d rows were read to find one", name, count)
			}
		}
	}
}

func TestBatchesStayWithinTheirBudget(t *testing.T) {
	const batchBytes = 5000
	f := open(t, "all-unindexed")
	schema := f.part.Schema()
	for _, name := range []string{"text", "numbers", "pairs"} {
		request := io.RequestAll(columnar.Schema{schema[schema.Index(name)]})
		request.Positions[0] = schema.Index(name)
		check(t, f.eachBatch(t, request, columnar.Budget{BatchBytes: batchBytes, ValueBytes: batchBytes}, func(a *columnar.Arena, r io.Reader, _, n int) error {
			v, err := r.Column(a, 0, nil)
			if err == nil && v.FlatSize(0, n) > batchBytes {
				return fmt.Errorf("%d rows of %s take %d bytes", n, name, v.FlatSize(0, n))
			}
			return err
		}))
	}
}

// readDamaged reads what it can of any bytes. It returns errors, and so fails only by a panic or by not ending.
func readDamaged(t testing.TB, content []byte) error {
	const enoughRows = 10_000
	f, err := inspect(t, content)
	if err != nil {
		return err
	}
	request := io.RequestAll(f.part.Schema())
	if _, err := f.part.(files.Described).Statistics(f.File, request.Positions); err != nil {
		return err
	}
	if len(request.Schema) > 0 {
		request.Predicates = func() []io.Predicate { return []io.Predicate{{Op: io.IsNotNull}} }
	}
	request.BatchRows = 700
	return f.eachBatch(t, request, columnar.Budget{BatchBytes: 1 << 20, ValueBytes: 1 << 20}, func(a *columnar.Arena, r io.Reader, first, n int) error {
		for i := range request.Schema {
			if (first/n+i)%3 == 0 {
				continue // so that the column skips or seeks
			}
			v, err := r.Column(a, i, nil)
			if err != nil {
				return err
			}
			if v.Clone().Len != n {
				t.Fatalf("a column has %d of %d rows", v.Len, n)
			}
		}
		if first > enoughRows {
			return fmt.Errorf("it has over %d rows", enoughRows)
		}
		return nil
	})
}

func TestDamageIsAnErrorAndNoPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"all-0.11", "all-snappy", "text-lzo"} {
		content, err := os.ReadFile(pathOf(name))
		check(t, err)
		check(t, readDamaged(t, content))
		for range 80 {
			if cut := content[:1+random.IntN(len(content)-1)]; readDamaged(t, cut) == nil {
				t.Errorf("the first %d bytes of %s were read", len(cut), name)
			}
			damaged := slices.Clone(content)
			reach := vectortest.Pick(vectortest.New(random.Int()), len(content), min(len(content), 3000)) // the metadata is at the end
			damaged[len(damaged)-1-random.IntN(reach)] ^= byte(1 + random.IntN(255))
			_ = readDamaged(t, damaged) // ORC has no checksums, so damage may go unnoticed
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, name := range []string{"all-0.11", "text-lzo", "numbered", "los-angeles"} {
		content, err := os.ReadFile(pathOf(name))
		check(f, err)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) { _ = readDamaged(t, content) })
}

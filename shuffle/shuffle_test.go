package shuffle_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/shuffle"
	"github.com/glintdf/glint/shuffle/shuffletest"
	"github.com/glintdf/glint/sqlerr"
)

var strategies = []shuffle.Strategy{shuffle.Bypass, shuffle.Serialized, shuffle.Sort}

// A job sends each row of a table to the partition that its first column hashes to.
type job struct {
	table    *columnar.Batch
	batches  []*columnar.Batch
	options  shuffle.Options
	settings *config.Settings
	writers  int
}

func newJob(g vectortest.Generator, strategy shuffle.Strategy, rows int, settings ...string) *job {
	j := &job{settings: config.Defaults().MustWith(settings...), writers: 1 + g.IntN(3)}
	j.options = shuffle.Options{Types: append(g.Types(2, true), g.Types(g.IntN(3), false)...), Partitions: vectortest.Pick(g, 1, 5, 200)}
	switch strategy {
	case shuffle.Bypass:
	case shuffle.Serialized:
		j.options.Partitions = vectortest.Pick(g, 201, 1<<24-1)
	case shuffle.Sort:
		j.options.Order = g.Order(1, 0)
	}
	j.table = g.Table(j.options.Types, rows)
	j.batches = g.Batches(j.table, 1+rows/8)
	return j
}

func (j *job) ids(batch *columnar.Batch) []int32 {
	return shuffle.HashPartitions(nil, columnar.Hash(nil, batch.Dense(nil).Columns[:1], batch.Len), j.options.Partitions, 0)
}

func (j *job) write(s *shuffle.Shuffle) error {
	var writers errgroup.Group
	for first := range j.writers {
		writers.Go(func() error {
			w, a := s.NewWriter(), new(columnar.Arena)
			for i := first; i < len(j.batches); i += j.writers {
				if err := w.Write(a, j.batches[i], j.ids(j.batches[i])); err != nil {
					return err
				}
			}
			return w.Close()
		})
	}
	return writers.Wait()
}

func (j *job) read(sections ...shuffle.Section) (*columnar.Batch, error) {
	rows := columnar.NewBatchBuilder(j.options.Types)
	for _, section := range sections {
		if err := section.Each(func(batch *columnar.Batch) error { rows.Append(batch); return nil }); err != nil {
			return nil, err
		}
	}
	return rows.Finish(), nil
}

// run checks the rows, unless there is an error, and that nothing is left over.
func (j *job) run(t *testing.T, disk *shuffletest.Disk) (spilled int64, err error) {
	t.Helper()
	var pool memory.Pool
	scope := pool.NewScope(disk.Context(t.Context()), j.settings)
	account := scope.Account("test")
	err = errors.Join(j.check(t, shuffle.New(account, j.options)), scope.Close())
	if pool.Used() != 0 || disk.Open.Load() != 0 {
		t.Fatalf("%d bytes and %d files are left", pool.Used(), disk.Open.Load())
	}
	return account.Spilled(), err
}

func (j *job) check(t *testing.T, s *shuffle.Shuffle) error {
	t.Helper()
	if err := j.write(s); err != nil {
		return err
	}
	var all []string
	for _, id := range s.Occupied() {
		partition := s.Partition(id)
		rows, err := j.read(partition.Split(10)...)
		if err != nil {
			return err
		}
		if int64(rows.Len) != partition.Rows || slices.ContainsFunc(j.ids(rows), func(got int32) bool { return int(got) != id }) {
			t.Fatalf("partition %d claims %d rows, and has those of %v", id, partition.Rows, j.ids(rows))
		}
		vectortest.CheckSorted(t, rows, j.options.Order)
		all = append(all, vectortest.Rows(rows)...)
		partition.Release()
	}
	vectortest.CheckSameRows(t, all, vectortest.Rows(j.table))
	return nil
}

func TestEveryWriterAndCodecKeepsTheRows(t *testing.T) {
	seed := 0
	for _, strategy := range strategies {
		for _, codec := range []string{"lz4", "snappy", "zstd", "none"} {
			for _, threshold := range []string{"auto", "1", "1", "1", "8k", "8k"} {
				seed++
				t.Run(fmt.Sprint(strategy, codec, threshold), func(t *testing.T) {
					j := newJob(vectortest.New(seed), strategy, 1500, config.CompressionCodec.Key(), codec, config.SpillThreshold.Key(), threshold,
						config.AlwaysCompress.Key(), "true")
					if got := j.options.Strategy(j.settings); got != strategy {
						t.Fatalf("strategy is %s", got)
					}
					spilled, err := j.run(t, new(shuffletest.Disk))
					if err != nil || threshold == "1" && spilled == 0 || threshold == "auto" && spilled > 0 {
						t.Fatalf("spilled %d bytes; error %v", spilled, err)
					}
				})
			}
		}
	}
}

func TestEachFileOperationFailsInTurn(t *testing.T) {
	for _, strategy := range strategies {
		j := newJob(vectortest.New(3), strategy, 40, config.SpillThreshold.Key(), "1")
		j.writers = 1
		var sound shuffletest.Disk
		if _, err := j.run(t, &sound); err != nil || sound.Created.Load() < 2 {
			t.Fatalf("%s: error %v; %d files, want a second for the merged spills", strategy, err, sound.Created.Load())
		}
		for at := range sound.Operations.Load() {
			if _, err := j.run(t, &shuffletest.Disk{FailAt: at + 1}); !errors.Is(err, shuffletest.ErrInjected) || !errors.Is(err, sqlerr.SpillFailed) {
				t.Fatalf("%s: failing operation %d gave %v", strategy, at+1, err)
			}
			if _, err := j.run(t, &shuffletest.Disk{FailAt: at + 1, Damage: true}); !errors.Is(err, sqlerr.SpillFailed) {
				t.Fatalf("%s: damaging operation %d gave %v", strategy, at+1, err)
			}
		}
	}
}

func TestOpenFilesDoNotGrowWithPartitions(t *testing.T) {
	j := newJob(vectortest.New(1), shuffle.Serialized, 0, config.SpillThreshold.Key(), "1")
	j.options.Types = []*columnar.Type{columnar.Int}
	j.table = &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.Int, new(columnar.Arena).Sequence(0, 20_000))}, Len: 20_000}
	j.batches, j.options.Partitions = vectortest.New(1).Batches(j.table, 500), 100_000
	var disk shuffletest.Disk
	if _, err := j.run(t, &disk); err != nil || disk.MostOpen.Load() == 0 || disk.MostOpen.Load() > int64(2*j.writers) {
		t.Fatalf("%d writers had %d files open; error %v", j.writers, disk.MostOpen.Load(), err)
	}
}

// A file without a name is the system's to reclaim, even from a process that is killed.
func TestSpillFilesHaveNoName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	file, err := shuffle.Disk(dir)
	if err != nil {
		t.Fatal(err)
	}
	if os.PathSeparator == '\\' { // Windows keeps the name for as long as the handle
		err = file.Close()
	} else {
		defer file.Close()
	}
	if entries, readErr := os.ReadDir(dir); err != nil || readErr != nil || len(entries) > 0 {
		t.Fatalf("the folder holds %v; errors %v, %v", entries, err, readErr)
	}
}

func TestUnwritableFolderIsNamed(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	j := newJob(vectortest.New(1), shuffle.Bypass, 10, config.SpillThreshold.Key(), "1", config.SpillDir.Key(), notAFolder)
	if _, err := j.run(t, new(shuffletest.Disk)); !errors.Is(err, sqlerr.SpillFailed) || !strings.Contains(err.Error(), notAFolder) {
		t.Fatal(err)
	}
}

func TestReadersSurviveSpillsByOtherQueries(t *testing.T) {
	j := newJob(vectortest.New(2), shuffle.Bypass, 20_000, config.MemoryLimit.Key(), "8m")
	var pool memory.Pool
	scope, other := pool.NewScope(t.Context(), j.settings), pool.NewScope(t.Context(), j.settings)
	account := scope.Account("test")
	s := shuffle.New(account, j.options)
	if err := j.write(s); err != nil {
		t.Fatal(err)
	}
	var group errgroup.Group
	results := make([]*columnar.Batch, 3)
	for i := range results {
		group.Go(func() (err error) { results[i], err = j.read(s.All()); return err })
	}
	group.Go(func() error {
		return other.Account("greedy").ReserveShared(func() error { return nil }).Resize(other.Capacity())
	})
	if err := errors.Join(group.Wait(), scope.Close(), other.Close()); err != nil || account.Spilled() == 0 {
		t.Fatalf("spilled %d bytes; error %v", account.Spilled(), err)
	}
	for _, rows := range results {
		vectortest.CheckSameRows(t, vectortest.Rows(rows), vectortest.Rows(j.table))
	}
}

func TestCombinerLeavesOneRowForEachKey(t *testing.T) {
	sum := func(a *columnar.Arena, sorted *columnar.Batch, starts []int32) (*columnar.Batch, error) {
		out := sorted.Select(a, starts[:len(starts)-1]).Dense(a)
		counts, totals := columnar.Values[int64](sorted.Column(a, 1)), columnar.Values[int64](out.Columns[1])
		for g := range totals {
			for _, count := range counts[starts[g]+1 : starts[g+1]] {
				totals[g] += count
			}
		}
		return out, nil
	}
	for _, threshold := range []string{"auto", "1"} {
		g := vectortest.New(1)
		j := newJob(g, shuffle.Sort, 0, config.SpillThreshold.Key(), threshold)
		j.options = shuffle.Options{Types: []*columnar.Type{columnar.BigInt, columnar.BigInt}, Partitions: 1, Order: rowkey.Ascending(0), Combine: sum}
		keys, counts := make([]int64, 5000), map[int64]int{}
		for i := range keys {
			keys[i] = g.Int64N(700)
			counts[keys[i]]++
		}
		ones := columnar.Scalar(columnar.BigInt, int64(1)).Repeat(nil, 0, len(keys)).Flatten(nil)
		j.batches = g.Batches(&columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, keys), ones}, Len: len(keys)}, 200)

		scope := new(memory.Pool).NewScope(t.Context(), j.settings)
		s := shuffle.New(scope.Account("test"), j.options)
		writeErr := j.write(s)
		rows, err := j.read(s.Partition(0))
		if err := errors.Join(writeErr, err, scope.Close()); err != nil {
			t.Fatal(err)
		}
		var want []string
		for key, count := range counts {
			want = append(want, fmt.Sprint(key, "|", count))
		}
		vectortest.CheckSameRows(t, vectortest.Rows(rows), want)
	}
}

func TestRangesFollowTheOrder(t *testing.T) {
	for seed := range 100 {
		g, a := vectortest.New(seed), new(columnar.Arena)
		types, order, n, isolate := g.Types(2, true), g.Order(1, 0), 1+g.IntN(20), seed%2 == 0
		table, sample := g.Table(types, 600), shuffle.NewSample(types, order)
		sample.Add(table.Slice(nil, 0, 300), 3)
		ranges := sample.Partitioner(a, n, isolate)
		if !isolate && ranges.Partitions() > n {
			t.Fatalf("seed %d: %d ranges, want at most %d", seed, ranges.Partitions(), n)
		}
		ids, rows := ranges.Partition(a, table), vectortest.SortedRows(table, order)
		for i, row := range rows[1:] {
			before, id := ids[rows[i]], ids[row]
			equal := vectortest.Compare(order, table, int(rows[i]), table, int(row)) == 0
			if id < before || equal && id != before || !equal && id == before && ranges.IsConstant(int(id)) {
				t.Fatalf("seed %d: range %d follows range %d; equal keys: %t", seed, id, before, equal)
			}
		}
	}
}

func BenchmarkBypass(b *testing.B) {
	g, a := vectortest.New(1), new(columnar.Arena)
	types := []*columnar.Type{columnar.BigInt, columnar.Int, columnar.Double}
	batch, ids := &columnar.Batch{Len: 4096}, make([]int32, 4096)
	for _, t := range types {
		batch.Columns = append(batch.Columns, columnar.New(nil, t, batch.Len))
	}
	for i := range ids {
		ids[i] = g.Int32N(128)
	}
	const batches = 1000
	b.SetBytes(batches * 4096 * 20)
	for b.Loop() {
		scope := new(memory.Pool).NewScope(context.Background(), config.Defaults())
		w := shuffle.New(scope.Account("bench"), shuffle.Options{Types: types, Partitions: 128}).NewWriter()
		var err error
		for range batches {
			err = errors.Join(err, w.Write(a, batch, ids))
		}
		if err := errors.Join(err, w.Close(), scope.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

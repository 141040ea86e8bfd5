// Package formattest reads and writes files in memory, for the tests of formats.
package formattest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/io/internal/textfile"
	"github.com/glintdf/glint/sqlerr"
)

// Options are those of a read or a write.
type Options = map[string]string

// Open returns the table of files named a, b and so on. The schema may be nil.
func Open(format string, schema columnar.Schema, options Options, contents ...string) (io.Table, error) {
	folder := fstest.MapFS{}
	for i, content := range contents {
		folder["data/"+string(rune('a'+i))] = &fstest.MapFile{Data: []byte(content)}
	}
	return formats.Default(config.Defaults()).Open(context.Background(), format, files.InFS(folder, "data"), schema, options)
}

// Describe returns a table's schema and then its rows, one to a line.
func Describe(table io.Table) (string, error) {
	lines, err := tabletest.Read(table, io.RequestAll(table.Schema()))
	return strings.Join(append([]string{table.Schema().String()}, lines...), "\n"), err
}

// Read returns what [Describe] does for the files, or else the error.
func Read(format string, schema columnar.Schema, options Options, contents ...string) (string, error) {
	table, err := Open(format, schema, options, contents...)
	if err != nil {
		return "", err
	}
	return Describe(table)
}

// Schema parses a list of columns. It returns nil for none.
func Schema(t testing.TB, columns string) columnar.Schema {
	t.Helper()
	if columns == "" {
		return nil
	}
	schema, err := ddl.ParseSchema(columns)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// Gzipped returns text compressed with gzip.
func Gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // writing to memory does not fail
	_ = w.Close()
	return out.String()
}

// Zipped returns an archive of files, each given by its name and then its content.
func Zipped(namesAndContents ...string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for pair := range slices.Chunk(namesAndContents, 2) {
		member, _ := w.Create(pair[0]) // writing to memory does not fail
		_, _ = member.Write([]byte(pair[1]))
	}
	_ = w.Close()
	return archive.String()
}

// InChunksOf calls run with text files cut into chunks of the given size.
func InChunksOf(size int, run func()) {
	defer func(usual int) { textfile.ChunkBytes = usual }(textfile.ChunkBytes)
	textfile.ChunkBytes = size
	run()
}

// A Case is files and how they must be read.
type Case struct {
	Name    string
	File    string
	More    []string // further files
	Schema  string
	Options Options
	// Want is as from [Describe]. If it is empty, Error is part of the message.
	Want, Error string
	// Never is what the message must not have.
	Never string
}

// Run checks each case, with chunks of several sizes.
func Run(t *testing.T, format string, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			for _, size := range []int{textfile.ChunkBytes, 1 + len(c.File)/3, 1 + len(c.File)/50} {
				InChunksOf(size, func() {
					got, err := Read(format, Schema(t, c.Schema), c.Options, append([]string{c.File}, c.More...)...)
					if c.Error != "" && (err == nil || !strings.Contains(err.Error(), c.Error) || c.Never != "" && strings.Contains(err.Error(), c.Never)) {
						t.Fatalf("in chunks of %d: got %.300q and error %v, want error %s", size, got, err, c.Error)
					}
					if c.Error == "" && (err != nil || got != c.Want) {
						t.Fatalf("in chunks of %d: got error %v and\n%.500s\nwant\n%.500s", size, err, got, c.Want)
					}
				})
			}
		})
	}
}

// Soups returns n seeded texts made of the tokens, for a fuzz target to start from.
func Soups(n int, tokens ...string) []string {
	r, soups := rand.New(rand.NewPCG(1, 2)), make([]string, n)
	for i := range soups {
		for range r.IntN(25) {
			soups[i] += tokens[r.IntN(len(tokens))]
		}
	}
	return soups
}

// CheckAnyInput holds for every file: reading it does not panic, and the result
// does not depend on where it is cut into chunks.
func CheckAnyInput(t *testing.T, format string, schema columnar.Schema, options Options, content string) {
	whole, err := Read(format, schema, options, content)
	InChunksOf(1+len(content)/4, func() {
		cut, cutErr := Read(format, schema, options, content)
		if errors.Is(err, sqlerr.Internal) || errors.Is(cutErr, sqlerr.Internal) ||
			(err == nil) != (cutErr == nil) || err == nil && whole != cut {
			t.Fatalf("whole: %q, %v\ncut: %q, %v", whole, err, cut, cutErr)
		}
	})
}

// Write returns the file that holds the batches.
func Write(format string, options Options, schema columnar.Schema, batches ...*columnar.Batch) (string, error) {
	var file bytes.Buffer
	sink, err := formats.Default(config.Defaults()).Sink(format, files.Target{Writer: &file}, options)
	if err == nil {
		err = tabletest.Write(sink, schema, batches...)
	}
	return file.String(), err
}

// Rows returns the batch that JSON Lines spell, which is the shortest way to write one.
func Rows(t testing.TB, schema columnar.Schema, lines string) *columnar.Batch {
	t.Helper()
	table, err := Open("json", schema, nil, lines)
	if err != nil {
		t.Fatal(err)
	}
	scan, err := table.Scan(context.Background(), io.RequestAll(schema))
	rows := columnar.NewBatchBuilder(schema.Types())
	if err == nil {
		err = io.ForEachBatch(scan, len(schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
			rows.Append(batch)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows.Finish()
}

// RoundTrip holds that random rows of the columns come back as they were written, read with their schema.
func RoundTrip(t *testing.T, r *rand.Rand, format string, schema columnar.Schema, write, read Options) {
	t.Helper()
	batches := []*columnar.Batch{vectortest.Batch(r, schema, r.IntN(150)), vectortest.Batch(r, schema, 70).Slice(nil, 3, 69)}
	file, err := Write(format, write, schema, batches...)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Join(slices.Concat([]string{schema.String()}, vectortest.Rows(batches[0]), vectortest.Rows(batches[1])), "\n")
	if got, err := Read(format, schema, read, file); err != nil || got != want {
		t.Fatalf("with %v, got %v and\n%.900s\nwant\n%.900s", write, err, got, want)
	}
	table, err := Open(format, schema, read, file)
	if err != nil {
		t.Fatal(err)
	}
	all := strings.Split(want, "\n")[1:]
	if err := checkSelections(r, table, all); err != nil {
		t.Fatal(err)
	}
}

// checkSelections asks for random rows of small batches, as a filter does.
func checkSelections(r *rand.Rand, table io.Table, all []string) error {
	request := io.RequestAll(table.Schema())
	request.BatchRows = 1 + r.IntN(70)
	scan, err := table.Scan(context.Background(), request)
	if err != nil {
		return err
	}
	defer scan.Close()
	for reader, n := scan.NewReader(), 0; len(all) > 0; all = all[n:] {
		if n == 0 {
			if claimed, err := reader.Claim(); !claimed {
				return errors.Join(err, errors.New("rows are missing"))
			}
		}
		if n, err = reader.Next(nil); err != nil {
			return err
		}
		rows, want := []int32{}, []string{}
		for row := range n {
			if r.IntN(3) == 0 {
				rows, want = append(rows, int32(row)), append(want, all[row])
			}
		}
		batch := &columnar.Batch{Columns: make([]*columnar.Vector, len(request.Schema)), Len: len(rows)}
		for i := 0; i < len(batch.Columns) && n > 0; i++ {
			if batch.Columns[i], err = reader.Column(nil, i, rows); err != nil {
				return err
			}
		}
		if n > 0 && !slices.Equal(vectortest.Rows(batch), want) {
			return fmt.Errorf("rows %v are %q, not %q", rows, vectortest.Rows(batch), want)
		}
	}
	return nil
}

// Append adds a batch to a file with the given name and content, and returns the new content.
func Append(t *testing.T, name, content string, schema columnar.Schema, batch *columnar.Batch) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	sink, err := formats.Default(config.Defaults()).Sink("", files.Target{Path: path, Mode: io.Append}, nil)
	if err == nil {
		err = tabletest.Write(sink, schema, batch)
	}
	after, readErr := os.ReadFile(path)
	return string(after), errors.Join(err, readErr)
}

// Benchmarks times inference, and a scan of the first column and of all, for one file.
func Benchmarks(b *testing.B, format, file string) {
	table, err := Open(format, nil, nil, file)
	if err != nil {
		b.Fatal(err)
	}
	source, settings := files.InFS(fstest.MapFS{"a": {Data: []byte(file)}}, "a"), config.Defaults().MustWith("glint.threads", "1")
	scan := func(schema columnar.Schema, visit func(*columnar.Arena, *columnar.Batch) error) error {
		scan, err := table.Scan(b.Context(), io.RequestAll(schema))
		if err != nil {
			return err
		}
		return io.ForEachBatch(scan, len(schema), visit)
	}
	discard := func(*columnar.Arena, *columnar.Batch) error { return nil }
	run := func(name string, step func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if err := step(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("infer", func() error {
		_, err := formats.Default(settings).Open(b.Context(), format, source, nil, nil)
		return err
	})
	run("first", func() error { return scan(table.Schema()[:1], discard) })
	run("all", func() error { return scan(table.Schema(), discard) })
}

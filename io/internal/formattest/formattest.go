// Package formattest reads and writes files in memory, for the tests of formats.
package formattest

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/display"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/formats"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
	"github.com/glintdf/glint/sql/ddl"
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
	return formats.Open(context.Background(), config.Defaults(), format, files.InFS(folder, "data"), schema, options)
}

// Lines returns each row of a batch as spark-sql prints it, with bars between the values.
func Lines(batch *columnar.Batch) []string {
	batch = batch.Dense(nil)
	lines, values := make([]string, batch.Len), make([]string, len(batch.Columns))
	for row := range lines {
		for i, column := range batch.Columns {
			values[i] = display.Hive.Text(column, row, temporal.UTC)
		}
		lines[row] = strings.Join(values, "|")
	}
	return lines
}

// Scan returns the [Lines] of the rows that a request gives.
func Scan(table io.Table, request io.Request) (lines []string, err error) {
	scan, err := table.Scan(context.Background(), request)
	if err != nil {
		return nil, err
	}
	err = io.ForEachBatch(scan, len(request.Schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
		lines = append(lines, Lines(batch)...)
		return nil
	})
	return lines, err
}

// Describe returns a table's schema and then its [Lines], one to a line.
func Describe(table io.Table) (string, error) {
	lines, err := Scan(table, io.RequestAll(table.Schema()))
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
}

// Run checks each case, with chunks of several sizes.
func Run(t *testing.T, format string, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			for _, size := range []int{textfile.ChunkBytes, 1 + len(c.File)/3, 1 + len(c.File)/50} {
				InChunksOf(size, func() {
					got, err := Read(format, Schema(t, c.Schema), c.Options, append([]string{c.File}, c.More...)...)
					if c.Error != "" && (err == nil || !strings.Contains(err.Error(), c.Error)) {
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

// WriteTo writes batches to a sink, each as a run of its own.
func WriteTo(sink io.Sink, schema columnar.Schema, batches ...*columnar.Batch) error {
	transaction, err := sink.Begin(context.Background(), schema)
	if err != nil {
		return err
	}
	encoder, a := transaction.NewEncoder(), new(columnar.Arena)
	for _, batch := range batches {
		if err := errors.Join(encoder.Append(a, batch), encoder.Seal(a), encoder.Flush()); err != nil {
			return errors.Join(err, transaction.Abort())
		}
	}
	return transaction.Commit()
}

// Write returns the file that holds the batches.
func Write(format string, options Options, schema columnar.Schema, batches ...*columnar.Batch) (string, error) {
	var file bytes.Buffer
	sink, err := formats.Sink(config.Defaults(), format, files.Target{Writer: &file}, options)
	if err == nil {
		err = WriteTo(sink, schema, batches...)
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

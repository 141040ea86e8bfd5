package frame

import (
	"context"
	stdio "io"
	"slices"
	"strings"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/io"
)

// What a write does when its target exists.
const (
	ErrorIfExists = io.ErrorIfExists // fail; the default
	Overwrite     = io.Overwrite     // replace it
	Append        = io.Append        // add to it
	Ignore        = io.Ignore        // write nothing
)

// A Writer holds the options of a write. Its methods return changed copies.
//
// A path with an extension is one file, and any other a folder of files. Nothing is visible until the write is whole,
// and one that fails leaves the old data as it was.
type Writer struct {
	df *DataFrame
	to engine.Destination
}

// Write starts a write:
//
//	err := df.Write().Mode(frame.Overwrite).PartitionBy("year").Parquet(ctx, "sales/")
func (df *DataFrame) Write() Writer { return Writer{df: df} }

// Mode says what to do if the target exists.
func (w Writer) Mode(mode io.Mode) Writer {
	w.to.Target.Mode = mode
	return w
}

// Option sets one of Spark's options for the format, such as "compression", as Reader.Option does.
func (w Writer) Option(name string, value any) Writer {
	s := w.df.step()
	options, err := withOption(w.to.Options, name, value)
	s.check(err)
	w.df, w.to.Options = s.frame(w.df.plan), options
	return w
}

// PartitionBy writes a name=value folder for each value of the columns.
func (w Writer) PartitionBy(columns ...string) Writer {
	w.to.Target.PartitionBy = slices.Clone(columns)
	return w
}

// Parquet writes the rows as Parquet.
func (w Writer) Parquet(ctx context.Context, path string) error { return w.Save(ctx, "parquet", path) }

// JSON writes the rows as JSON Lines.
func (w Writer) JSON(ctx context.Context, path string) error { return w.Save(ctx, "json", path) }

// CSV writes the rows as CSV.
func (w Writer) CSV(ctx context.Context, path string) error { return w.Save(ctx, "csv", path) }

// Arrow writes the rows as Arrow IPC.
func (w Writer) Arrow(ctx context.Context, path string) error { return w.Save(ctx, "arrow", path) }

// Save writes the rows in the named format, which is one of those that Reader.Load takes.
func (w Writer) Save(ctx context.Context, format, path string) error {
	if strings.EqualFold(format, "delta") {
		return w.Delta(ctx, path)
	}
	w.to.Target.Path = path
	return w.write(ctx, format)
}

// Stream writes the rows to out as one file in the named format.
func (w Writer) Stream(ctx context.Context, format string, out stdio.Writer) error {
	if out == nil {
		return misuse("The writer is nil.")
	}
	w.to.Target.Writer = out
	return w.write(ctx, format)
}

func (w Writer) write(ctx context.Context, format string) error {
	q, err := w.df.analyze(ctx)
	if err != nil {
		return err
	}
	w.to.Format = format
	return q.Write(w.to)
}

// WriteSink writes the rows to a database table of package sqldb, or to a sink of the program's own.
func (df *DataFrame) WriteSink(ctx context.Context, sink io.Sink) error {
	if sink == nil {
		return misuse("The sink is nil.")
	}
	q, err := df.analyze(ctx)
	if err != nil {
		return err
	}
	return q.WriteSink(sink)
}

// Package formats opens the built-in file formats by the names and options that
// Spark gives them, for the fluent API and SQL alike.
package formats

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/hivetext"
	"github.com/glintdf/glint/io/internal/csv"
	"github.com/glintdf/glint/io/internal/ipc"
	"github.com/glintdf/glint/io/internal/json"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/sqlerr"
)

// A format reads its options, which note any bad value, and makes a reader or a
// writer. It is given the file's path, or "", to choose a compression by.
type format struct {
	extensions []string
	read       func(o *io.Options, zone *temporal.Zone) files.Format
	write      func(o *io.Options, zone *temporal.Zone, path string) files.Encoding
}

var builtin = map[string]format{
	"parquet": {[]string{".parquet", ".parq", ".pq"}, parquet.NewFormat, parquet.NewEncoding},
	"json":    {[]string{".json", ".jsonl", ".ndjson"}, json.NewFormat, json.NewEncoding},
	"csv":     {[]string{".csv"}, csv.NewFormat, csv.NewEncoding},
	"tsv":     {[]string{".tsv"}, csv.NewTSVFormat, csv.NewTSVEncoding},
	"hive":    {nil, hivetext.NewFormat, hivetext.NewEncoding},
	"arrow":   {[]string{".arrow", ".arrows", ".feather", ".ipc"}, ipc.NewFormat, ipc.NewEncoding},
}

// Known reports whether a name, in any case, is that of a file format.
func Known(name string) bool {
	_, ok := builtin[strings.ToLower(name)]
	return ok
}

// OfPath returns the name of the format that a path's extension stands for. As in Spark, the default is Parquet.
func OfPath(filePath string) string {
	for rest := strings.ToLower(filePath); path.Ext(rest) != ""; rest = strings.TrimSuffix(rest, path.Ext(rest)) {
		for name, f := range builtin {
			if slices.Contains(f.extensions, path.Ext(rest)) {
				return name
			}
		}
	}
	return "parquet"
}

// lookup returns the named format, or without a name that of the path.
func lookup(name, filePath string) (format, error) {
	f, ok := builtin[strings.ToLower(cmp.Or(name, OfPath(filePath)))]
	if !ok {
		return f, sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no format `%s`.%s", name,
			sqlerr.Suggest(name, slices.Sorted(maps.Keys(builtin))))
	}
	return f, nil
}

// Open returns the table of a source's files as they are now. The schema may be nil.
func Open(ctx context.Context, settings *config.Settings, name string, source *files.Source, schema columnar.Schema, given map[string]string) (io.Table, error) {
	reader, reading, err := readOptions(settings, name, source.String(), given)
	if err != nil {
		return nil, err
	}
	reading.Schema = schema
	table, err := files.Open(ctx, reader, source, reading)
	if err != nil {
		return nil, err
	}
	return table, nil
}

// CheckRead returns the error that Open would find in a format's options.
func CheckRead(settings *config.Settings, name string, given map[string]string) error {
	_, _, err := readOptions(settings, name, "", given)
	return err
}

func readOptions(settings *config.Settings, name, filePath string, given map[string]string) (files.Format, files.ReadOptions, error) {
	f, err := lookup(name, filePath)
	if err != nil {
		return nil, files.ReadOptions{}, err
	}
	o := io.NewOptions(given)
	reading := commonOptions(o, settings)
	reader := f.read(o, reading.Zone)
	return reader, reading, o.Err()
}

// commonOptions reads the options that all formats have.
func commonOptions(o *io.Options, settings *config.Settings) files.ReadOptions {
	reading := files.ReadOptions{
		BasePath:     o.Text("basePath", ""),
		Filter:       o.Text("pathGlobFilter", ""),
		NoPartitions: o.Bool("recursiveFileLookup", false),
		Zone:         zone(o, settings),
		Threads:      config.Threads.Get(settings),
		Settings:     settings.Lookup,
	}
	o.Bool("mergeSchema", true) // schemas always merge
	o.OneOf("ignoreCorruptFiles", "false", "false")
	o.OneOf("ignoreMissingFiles", "false", "false")
	return reading
}

// Sink returns the sink that writes to a target.
func Sink(settings *config.Settings, name string, target files.Target, given map[string]string) (io.Sink, error) {
	f, err := lookup(name, target.Path)
	if err != nil {
		return nil, err
	}
	o := io.NewOptions(given)
	target.Zone, target.MostHeld = zone(o, settings), min(files.DefaultMostHeld, config.MemoryLimit.Get(settings)/4)
	target.Settings, target.SpoolDir = settings.Lookup, config.SpillDir.Get(settings)
	if o.OneOf("partitionOverwriteMode", config.PartitionOverwriteMode.Get(settings), "static", "dynamic") == "dynamic" {
		target.OnlyWrittenPartitions = true
	}
	encoding := f.write(o, target.Zone, target.Path)
	if err := o.Err(); err != nil {
		return nil, err
	}
	return files.NewSink(encoding, target), nil
}

func zone(o *io.Options, settings *config.Settings) *temporal.Zone {
	if name, ok := o.Lookup("timeZone"); ok {
		if zone, ok := temporal.LoadZone(name); ok {
			return zone
		}
		o.Reject("timeZone", name, "a region or an offset")
	}
	return temporal.ZoneOf(config.TimeZone.Get(settings))
}

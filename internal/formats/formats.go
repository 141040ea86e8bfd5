// Package formats opens the built-in file formats by the names and options that
// Spark gives them, for the fluent API and SQL alike.
package formats

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/csv"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/json"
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
	"parquet": {[]string{".parquet", ".parq", ".pq"}, readParquet, writeParquet},
	"json":    {[]string{".json", ".jsonl", ".ndjson"}, json.NewFormat, json.NewEncoding},
	"csv":     {[]string{".csv"}, csv.NewFormat, csv.NewEncoding},
	"tsv":     {[]string{".tsv"}, csv.NewTSVFormat, csv.NewTSVEncoding},
	"arrow":   {[]string{".arrow", ".arrows", ".feather", ".ipc"}, readArrow, writeArrow},
}

// Known reports whether a name, in any case, is that of a file format.
func Known(name string) bool {
	_, ok := builtin[strings.ToLower(name)]
	return ok
}

// lookup returns the named format. Without a name it goes by the path's
// extension, and as in Spark defaults to Parquet.
func lookup(name, filePath string) (format, error) {
	if f, ok := builtin[strings.ToLower(name)]; ok {
		return f, nil
	}
	if name != "" {
		return format{}, sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no format `%s`.%s", name,
			sqlerr.Suggest(name, slices.Sorted(maps.Keys(builtin))))
	}
	for rest := strings.ToLower(filePath); path.Ext(rest) != ""; rest = strings.TrimSuffix(rest, path.Ext(rest)) {
		for _, f := range builtin {
			if slices.Contains(f.extensions, path.Ext(rest)) {
				return f, nil
			}
		}
	}
	return builtin["parquet"], nil
}

// Open returns the table of a source's files as they are now. The schema may be nil.
func Open(ctx context.Context, settings *config.Settings, name string, source *files.Source, schema columnar.Schema, given map[string]string) (io.Table, error) {
	f, err := lookup(name, source.String())
	if err != nil {
		return nil, err
	}
	o := io.NewOptions(given)
	reading := files.ReadOptions{
		Schema:       schema,
		BasePath:     o.Text("basePath", ""),
		Filter:       o.Text("pathGlobFilter", ""),
		NoPartitions: o.Bool("recursiveFileLookup", false),
		Zone:         zone(o, settings),
		Threads:      config.Threads.Get(settings),
	}
	o.Bool("mergeSchema", true) // schemas always merge
	o.OneOf("ignoreCorruptFiles", "false", "false")
	o.OneOf("ignoreMissingFiles", "false", "false")
	reader := f.read(o, reading.Zone)
	if err := o.Err(); err != nil {
		return nil, err
	}
	table, err := files.Open(ctx, reader, source, reading)
	if err != nil {
		return nil, err
	}
	return table, nil
}

// Sink returns the sink that writes to a target.
func Sink(settings *config.Settings, name string, target files.Target, given map[string]string) (io.Sink, error) {
	f, err := lookup(name, target.Path)
	if err != nil {
		return nil, err
	}
	o := io.NewOptions(given)
	target.Zone, target.MostHeld = zone(o, settings), min(files.DefaultMostHeld, config.MemoryLimit.Get(settings)/4)
	if o.OneOf("partitionOverwriteMode", "static", "static", "dynamic") == "dynamic" {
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

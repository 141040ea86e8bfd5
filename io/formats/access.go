package formats

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/registry"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// An Access is how one query reaches files: with its runtime's formats, stores and
// view of the disk, under its session's settings.
type Access struct {
	settings   *config.Settings
	formats    *registry.Registry[Format]
	stores     *registry.Registry[files.Connector]
	disk       fs.FS
	inferences *files.Inferences // or nil
}

// NewAccess returns an access. The disk is a files.Disk, or stands in for one.
func NewAccess(settings *config.Settings, formats *registry.Registry[Format], stores *registry.Registry[files.Connector], disk fs.FS) *Access {
	return &Access{settings: settings, formats: formats, stores: stores, disk: disk}
}

// Remembering returns an access that keeps the schemas which it infers, and uses those that are kept.
func (a *Access) Remembering(inferences *files.Inferences) *Access {
	remembering := *a
	remembering.inferences = inferences
	return &remembering
}

// Default returns the access of a runtime to which nothing was added.
func Default(settings *config.Settings) *Access {
	return NewAccess(settings, Defaults(), files.DefaultStores(), files.Disk{})
}

// Settings returns the query's settings.
func (a *Access) Settings() *config.Settings { return a.settings }

// Disk returns the file system of local paths.
func (a *Access) Disk() fs.FS { return a.disk }

// Store returns the store of a scheme, or nil. It is a files.Stores.
func (a *Access) Store(scheme string) files.Store {
	connect, ok := a.stores.Lookup(scheme)
	if !ok {
		return nil
	}
	return connect(a.settings.Lookup)
}

// Known reports whether a name, in any case, is that of a file format.
func (a *Access) Known(name string) bool {
	_, ok := a.formats.Lookup(name)
	return ok
}

// optional lists the formats that a program must import. Each name is also its package's and its extension.
var optional = []string{"avro", "delta", "iceberg", "orc", "xlsx"}

// OfPath returns the name of the format that a path's extension stands for. As in Spark, the default is Parquet.
func (a *Access) OfPath(filePath string) string {
	if strings.HasPrefix(filePath, "http") && files.IsURL(filePath) {
		filePath, _, _ = strings.Cut(filePath, "?")
	}
	for rest := strings.ToLower(filePath); path.Ext(rest) != ""; rest = strings.TrimSuffix(rest, path.Ext(rest)) {
		for _, name := range a.formats.Names() {
			if f, _ := a.formats.Lookup(name); slices.Contains(f.Extensions, path.Ext(rest)) {
				return name
			}
		}
		if name := path.Ext(rest)[1:]; slices.Contains(optional, name) {
			return name // so that the error names its package
		}
	}
	return "parquet"
}

// lookup returns the named format, or without a name that of the path.
func (a *Access) lookup(name, filePath string) (Format, error) {
	if name == "" {
		name = a.OfPath(filePath)
	}
	f, ok := a.formats.Lookup(name)
	if name := strings.ToLower(name); !ok && slices.Contains(optional, name) {
		return f, sqlerr.New("DATA_SOURCE_NOT_FOUND", `The format %s needs the program to import _ "github.com/glintdf/glint/io/%[1]s".`, name)
	}
	if !ok {
		return f, sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no format `%s`.%s", name, sqlerr.Suggest(name, a.formats.Names()))
	}
	return f, nil
}

// Open returns the table of a source's files as they are now. The schema may be nil.
func (a *Access) Open(ctx context.Context, name string, source *files.Source, schema columnar.Schema, given map[string]string) (io.Table, error) {
	if f, _ := a.formats.Lookup(name); f.Table != nil {
		return a.openTable(ctx, name, source, schema, given)
	}
	reader, reading, err := a.readOptions(name, source.String(), given)
	if err != nil {
		return nil, err
	}
	reading.Schema = schema
	if config.RememberInference.Get(a.settings) {
		reading.Inferences = a.inferences
		reading.Reading = fmt.Sprintf("%q %q %v", cmp.Or(name, a.OfPath(source.String())), given, reading.Zone)
	}
	table, err := files.Open(ctx, reader, source, reading)
	if err != nil {
		return nil, err
	}
	return table, nil
}

// CheckRead returns the error that Open would find in a format's options.
func (a *Access) CheckRead(name string, given map[string]string) error {
	_, _, err := a.readOptions(name, "", given)
	return err
}

func (a *Access) readOptions(name, filePath string, given map[string]string) (files.Format, files.ReadOptions, error) {
	f, err := a.lookup(name, filePath)
	if err != nil {
		return nil, files.ReadOptions{}, err
	}
	o := io.NewOptions(given)
	reading := a.commonOptions(o)
	reading.Extensions = f.Extensions
	reader := f.Read(o, reading.Zone)
	return reader, reading, o.Err()
}

// commonOptions reads the options that all formats have.
func (a *Access) commonOptions(o *io.Options) files.ReadOptions {
	reading := files.ReadOptions{
		BasePath:     o.Text("basePath", ""),
		Filter:       o.Text("pathGlobFilter", ""),
		NoPartitions: o.Bool("recursiveFileLookup", false),
		Zone:         a.zone(o),
		Threads:      config.Threads.Get(a.settings),
		Stores:       a.Store,
	}
	o.Bool("mergeSchema", true) // schemas always merge
	o.OneOf("ignoreCorruptFiles", "false", "false")
	o.OneOf("ignoreMissingFiles", "false", "false")
	return reading
}

// Sink returns the sink that writes to a target.
func (a *Access) Sink(name string, target files.Target, given map[string]string) (io.Sink, error) {
	if err := a.CheckWritable(name); err != nil {
		return nil, err
	}
	if a.TableAt(name, target.Path) != nil {
		return nil, sqlerr.New(sqlerr.Unsupported, "The format %s is one of tables. Write it with INSERT, CREATE TABLE or Writer.Delta.", name)
	}
	o := io.NewOptions(given)
	encoding, err := a.encoding(name, target.Path, o)
	if err != nil {
		return nil, err
	}
	if o.OneOf("partitionOverwriteMode", config.PartitionOverwriteMode.Get(a.settings), "static", "dynamic") == "dynamic" {
		target.OnlyWrittenPartitions = true
	}
	return files.NewSink(encoding, a.complete(target, a.zone(o))), o.Err()
}

func (a *Access) encoding(name, filePath string, o *io.Options) (files.Encoding, error) {
	f, err := a.lookup(name, filePath)
	if err != nil {
		return nil, err
	}
	if err := a.CheckWritable(cmp.Or(name, a.OfPath(filePath))); err != nil {
		return nil, err
	}
	return f.Write(o, a.zone(o), filePath), nil
}

// CheckWritable refuses a format that is only read.
func (a *Access) CheckWritable(name string) error {
	if f, known := a.formats.Lookup(name); known && f.Write == nil {
		return sqlerr.New(sqlerr.Unsupported, "The format `%s` can be read but not written.", name)
	}
	return nil
}

// complete gives a target what the settings say about any write.
func (a *Access) complete(target files.Target, zone *temporal.Zone) files.Target {
	target.Zone = zone
	target.MostHeld = min(files.DefaultMostHeld, config.MemoryLimit.Get(a.settings)/4)
	target.Threads = config.Threads.Get(a.settings)
	target.Stores = a.Store
	target.SpoolDir = config.SpillDir.Get(a.settings)
	return target
}

func (a *Access) zone(o *io.Options) *temporal.Zone {
	if name, ok := o.Lookup("timeZone"); ok {
		if zone, ok := temporal.LoadZone(name); ok {
			return zone
		}
		o.Reject("timeZone", name, "a region or an offset")
	}
	return temporal.ZoneOf(config.TimeZone.Get(a.settings))
}

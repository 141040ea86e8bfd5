package warehouse

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// formatVersion is the newest format of metadata that this code knows.
const formatVersion = 2

// baseVersion is that of every record that needs nothing newer, so that earlier programs can go on sharing a warehouse.
const baseVersion = 1

// A header starts every record.
type header struct {
	Version int `json:"version"`
}

func (h header) version() int { return h.Version }

type databaseRecord struct {
	header
	Comment string `json:"comment,omitempty"`
}

type tableRecord struct {
	header
	ID     string `json:"id"`
	Commit int64  `json:"commit"`
	// Epoch counts the commits that removed files.
	Epoch int64 `json:"epoch"`

	Comment          string            `json:"comment,omitempty"`
	Columns          []columnRecord    `json:"columns"`
	PartitionColumns int               `json:"partitionColumns,omitempty"`
	Properties       map[string]string `json:"properties,omitempty"`
	Format           string            `json:"format,omitempty"`
	Options          map[string]string `json:"options,omitempty"`
	LoadFormat       string            `json:"loadFormat,omitempty"`
	LoadOptions      map[string]string `json:"loadOptions,omitempty"`
	// LastFieldID and NamesTaken are a fieldNumberer's, once the columns have been altered.
	LastFieldID int32 `json:"lastFieldId,omitempty"`
	NamesTaken  bool  `json:"namesTaken,omitempty"`

	// A record has one of these.
	Location   string            `json:"location,omitempty"`
	View       *catalog.ViewText `json:"view,omitempty"`
	Partitions partitions        `json:"partitions,omitempty"`
}

// partitions has the names of the files in each partition, oldest first.
type partitions map[string][]string

// paths returns the files' paths below their table's folder.
func (p partitions) paths() map[string]bool {
	paths := map[string]bool{}
	for partition, names := range p {
		for _, name := range names {
			paths[path.Join(partition, name)] = true
		}
	}
	return paths
}

func (p partitions) count() (files int) {
	for _, names := range p {
		files += len(names)
	}
	return files
}

// isManaged reports whether the warehouse owns the table's files.
func (r *tableRecord) isManaged() bool { return r != nil && r.Location == "" && r.View == nil }

// A nil record is that of a table that does not exist.
func (r *tableRecord) paths() map[string]bool {
	if r == nil {
		return nil
	}
	return r.Partitions.paths()
}

// lease names the lock that the readers of the record's files hold. It is empty if
// the warehouse does not own them. Names sort by epoch.
func (r *tableRecord) lease() string {
	if !r.isManaged() {
		return ""
	}
	return fmt.Sprintf("%s.%016x", r.ID, r.Epoch)
}

// readRecord returns nil if there is no such file.
func readRecord[R interface{ version() int }](path string) (*R, error) {
	text, err := fs.ReadFile(files.Disk{}, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, failed(err)
	}
	record := new(R)
	if err = json.Unmarshal(text, record); err != nil {
		var only header // A newer format may have another shape.
		if json.Unmarshal(text, &only) == nil && only.Version > formatVersion {
			return nil, tooNew(path, only.Version)
		}
		return nil, damaged(path, err)
	}
	switch version := (*record).version(); {
	case version > formatVersion:
		return nil, tooNew(path, version)
	case version < baseVersion:
		return nil, damaged(path, errors.New("it has no version"))
	}
	return record, nil
}

func tooNew(path string, version int) error {
	return sqlerr.New("UNSUPPORTED_WAREHOUSE_VERSION", "%s has format version %d, and this Glint reads up to %d. Use a newer one.", path, version, formatVersion)
}

func damaged(path string, cause error) error {
	return sqlerr.New("CORRUPT_WAREHOUSE", "The metadata in %s is damaged: %w", path, cause)
}

// writeRecord needs the lock.
func writeRecord(path string, record any) error {
	text, err := json.MarshalIndent(record, "", "\t")
	if err != nil {
		return err
	}
	return replaceFile(path, append(text, '\n'))
}

// replaceFile replaces a file in one step, and returns once that is on the disk.
func replaceFile(path string, content []byte) error {
	const draftName = ".draft"
	dir := filepath.Dir(path)
	if err := makeFolder(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	draft, err := root.Create(draftName)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		// Unlike os.Rename, this replaces a file that is being read on Windows too.
		err = files.RetryWhileInUse(func() error { return root.Rename(draftName, filepath.Base(path)) })
	}
	if err != nil {
		_ = root.Remove(draftName)
		return err
	}
	return files.SyncFolder(dir)
}

// makeFolder is os.MkdirAll that outlasts a power cut.
func makeFolder(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = makeFolder(parent); err == nil {
			err = os.Mkdir(dir, 0o777)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return files.SyncFolder(filepath.Dir(dir))
}

func (w *Warehouse) readTable(database, name string) (*tableRecord, error) {
	path := w.tableRecord(database, name)
	r, err := readRecord[tableRecord](path)
	if r == nil {
		return nil, err
	}
	switch {
	case !catalog.IsValidName(r.ID) || !areLocal(slices.Collect(maps.Keys(r.paths()))):
		return nil, damaged(path, errors.New("it names a file outside the table's folder"))
	case r.PartitionColumns < 0 || r.PartitionColumns >= len(r.Columns),
		r.View != nil && r.View.Outputs != nil && len(r.View.Outputs) != len(r.Columns):
		return nil, damaged(path, errors.New("it lacks columns"))
	}
	return r, nil
}

func areLocal(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) })
}

func (w *Warehouse) describe(database, name string, r *tableRecord) (*catalog.Table, error) {
	schema, err := r.schema()
	if err != nil {
		return nil, damaged(w.tableRecord(database, name), err)
	}
	t := &catalog.Table{
		Database: database, Name: name, Schema: schema, LoadFormat: r.LoadFormat, LoadOptions: r.LoadOptions,
		Location: r.Location, External: r.Location != "", Discovered: r.Location != "", View: r.View, ID: r.ID, Commit: r.Commit,
	}
	if r.isManaged() {
		t.Location = w.Folder(database, name)
	}
	return t, nil
}

func (r *tableRecord) schema() (table.Schema, error) {
	schema := table.Schema{Format: r.Format, Options: r.Options, Comment: r.Comment, Properties: r.Properties}
	for _, c := range r.Columns {
		column, err := c.column()
		if err == nil && (c.Stored != nil) != (r.LastFieldID > 0) {
			err = errors.New("only some columns have ids")
		}
		if err != nil {
			return schema, err
		}
		schema.Columns = append(schema.Columns, column)
	}
	schema.PartitionBy = table.NamesOf(schema.Columns[len(r.Columns)-r.PartitionColumns:])
	if r.isManaged() {
		new(fieldNumberer).completeAll(schema.Columns)
	}
	return schema, nil
}

// lastFieldID returns the highest id that the table has ever given, where the record has a schema.
func (r *tableRecord) lastFieldID(schema *table.Schema) int32 {
	if r.LastFieldID > 0 {
		return r.LastFieldID
	}
	return int32(len(storedNames(schema.Columns)))
}

// define has the record declare a schema, or refuses one that it could not give back.
func (r *tableRecord) define(schema *table.Schema) error {
	if len(schema.Data()) == 0 || !slices.Equal(table.NamesOf(schema.Columns[len(schema.Data()):]), schema.PartitionBy) {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "A table must have other columns, and then its partition columns.")
	}
	r.Comment, r.Properties, r.PartitionColumns = schema.Comment, schema.Properties, len(schema.PartitionBy)
	r.Version, r.Columns = baseVersion, nil
	for _, column := range schema.Columns {
		c := recordOfColumn(column, r.LastFieldID > 0)
		if c.NotNull || c.Default != "" || c.Initial != nil || c.Stored != nil {
			r.Version = formatVersion
		}
		read, err := c.column()
		if err != nil || column.Initial != nil && (!utf8.ValidString(*c.Initial) || columnar.Compare(read.Initial, 0, column.Initial, 0) != 0) {
			return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The column `%s` has a type or a default that cannot be stored: %v.", column.Name, column.Type)
		}
		r.Columns = append(r.Columns, c)
	}
	return nil
}

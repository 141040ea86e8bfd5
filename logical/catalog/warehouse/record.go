package warehouse

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// formatVersion is the newest format of metadata that this code knows.
const formatVersion = 1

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

	// A record has one of these.
	Location   string            `json:"location,omitempty"`
	View       *catalog.ViewText `json:"view,omitempty"`
	Partitions partitions        `json:"partitions,omitempty"`
}

type columnRecord struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Comment string `json:"comment,omitempty"`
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
	if r == nil || r.Location != "" || r.View != nil {
		return ""
	}
	return fmt.Sprintf("%s.%016x", r.ID, r.Epoch)
}

// readRecord returns nil if there is no such file.
func readRecord[R interface{ version() int }](path string) (*R, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, failed(err)
	}
	record := new(R)
	err = json.Unmarshal(text, record) // fills in what it can, also of a format that it does not know
	switch version := (*record).version(); {
	case version > formatVersion:
		return nil, sqlerr.New("UNSUPPORTED_WAREHOUSE_VERSION", "%s has format version %d, and this Glint reads up to %d. Use a newer one.", path, version, formatVersion)
	case err != nil:
		return nil, damaged(path, err)
	case version < 1:
		return nil, damaged(path, errors.New("it has no version"))
	}
	return record, nil
}

func damaged(path string, cause error) error {
	return sqlerr.New("CORRUPT_WAREHOUSE", "The metadata in %s is damaged: %w", path, cause)
}

// writeRecord replaces a file in one step, and returns once that is on the disk. It needs the lock.
func writeRecord(path string, record any) error {
	text, err := json.MarshalIndent(record, "", "\t")
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if err := makeFolder(dir); err != nil {
		return err
	}
	draft, err := os.Create(filepath.Join(dir, ".draft"))
	if err != nil {
		return err
	}
	_, err = draft.Write(append(text, '\n'))
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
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
	t := &catalog.Table{
		Database: database, Name: name, Comment: r.Comment, PartitionColumns: r.PartitionColumns, Properties: r.Properties,
		Format: r.Format, Options: r.Options, LoadFormat: r.LoadFormat, LoadOptions: r.LoadOptions,
		Location: r.Location, External: r.Location != "", Discovered: r.Location != "", View: r.View, ID: r.ID, Commit: r.Commit,
	}
	if r.lease() != "" {
		t.Location = w.Folder(database, name)
	}
	for _, c := range r.Columns {
		column, err := catalog.ParseColumn(c.Name, c.Type, c.Comment)
		if err != nil {
			return nil, damaged(w.tableRecord(database, name), err)
		}
		t.Columns = append(t.Columns, column)
	}
	return t, nil
}

func newRecord(t *catalog.Table) *tableRecord {
	r := &tableRecord{
		header: header{formatVersion}, ID: newID(), Commit: 1, Comment: t.Comment, PartitionColumns: t.PartitionColumns, Properties: t.Properties,
		Format: t.Format, Options: t.Options, LoadFormat: t.LoadFormat, LoadOptions: t.LoadOptions, View: t.View,
	}
	if t.External {
		r.Location = t.Location
	}
	for _, c := range t.Columns {
		typ := ddl.Spell(c.Type)
		if c.Length > 0 {
			typ = c.TypeName()
		}
		r.Columns = append(r.Columns, columnRecord{c.Name, typ, c.Comment})
	}
	return r
}

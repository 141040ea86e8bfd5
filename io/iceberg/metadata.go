package iceberg

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	stdio "io"
	"slices"
	"strconv"

	"github.com/goccy/go-json"
	"github.com/klauspost/compress/gzip"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

const (
	latestFormatVersion = 3
	mostMetadataBytes   = 256 << 20
)

// metadata is the content of a metadata file.
type metadata struct {
	file table.DataFile

	FormatVersion int               `json:"format-version"`
	UUID          string            `json:"table-uuid"`
	Location      string            `json:"location"`
	Updated       int64             `json:"last-updated-ms"`
	Properties    map[string]string `json:"properties"`

	Schemas       []schema        `json:"schemas"`
	CurrentSchema *int            `json:"current-schema-id"`
	Specs         []partitionSpec `json:"partition-specs"`
	// Version 1 may have these two instead of the lists.
	OnlySchema *schema          `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	Snapshots       []snapshotRecord `json:"snapshots"`
	CurrentSnapshot *snapshotID      `json:"current-snapshot-id"`
	Refs            map[string]struct {
		Snapshot snapshotID `json:"snapshot-id"`
		Type     string     `json:"type"`
	} `json:"refs"`
	// Log has the snapshots in the order in which they became current.
	Log []struct {
		Snapshot snapshotID `json:"snapshot-id"`
		Millis   int64      `json:"timestamp-ms"`
	} `json:"snapshot-log"`
}

type snapshotRecord struct {
	ID           snapshotID `json:"snapshot-id"`
	Millis       int64      `json:"timestamp-ms"`
	Schema       *int       `json:"schema-id"`
	ManifestList string     `json:"manifest-list"`
	// Version 1 may name the manifests here instead.
	Manifests []string `json:"manifests"`
	// Summary is decoded only when it is needed, since a table may have thousands.
	Summary json.RawMessage `json:"summary"`
	KeyID   string          `json:"key-id"`
}

// A snapshotID is 64 random bits. The specification calls for a signed number, but not every writer keeps to that.
type snapshotID int64

func (id *snapshotID) UnmarshalJSON(text []byte) error {
	if unsigned, err := strconv.ParseUint(string(text), 10, 64); err == nil {
		*id = snapshotID(unsigned)
		return nil
	}
	return json.Unmarshal(text, (*int64)(id))
}

type summary struct {
	Operation   string `json:"operation"`
	DataFiles   int64  `json:"total-data-files,string"`
	DeleteFiles int64  `json:"total-delete-files,string"`
}

// summary returns what can be read of the snapshot's summary, all of which is optional.
func (r *snapshotRecord) summary() (s summary) {
	_ = json.Unmarshal(r.Summary, &s)
	return s
}

func (t *icebergTable) readMetadata(ctx context.Context, file table.DataFile) (*metadata, error) {
	m := &metadata{file: file}
	err := t.access.Use(ctx, file, func(content files.File) error {
		text, err := readMaybeCompressed(content)
		if err == nil {
			err = m.parse(text)
		}
		return damaged(file.Path, err)
	})
	return m, err
}

func readMaybeCompressed(content files.File) (_ []byte, err error) {
	const gzipMagic, readBytes = "\x1f\x8b", 4 << 20
	buffered := bufio.NewReaderSize(stdio.NewSectionReader(content, 0, content.Size), int(min(content.Size, readBytes)))
	var r stdio.Reader = buffered
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) == gzipMagic {
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	text, err := stdio.ReadAll(stdio.LimitReader(r, mostMetadataBytes+1))
	if len(text) > mostMetadataBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", mostMetadataBytes>>20)
	}
	return text, err
}

// parse also gives the forms of version 1 those of the later versions.
func (m *metadata) parse(text []byte) error {
	err := json.Unmarshal(text, m)
	switch {
	case m.FormatVersion > latestFormatVersion: // which explains any error
		return unsupported(m.file.Path, fmt.Sprintf("version %d of Iceberg's format", m.FormatVersion))
	case err != nil:
		return err
	case m.FormatVersion < 1:
		return errors.New("it has no format-version")
	}
	if m.OnlySchema != nil && (m.Schemas == nil || m.CurrentSchema == nil) {
		m.Schemas, m.CurrentSchema = append([]schema{*m.OnlySchema}, m.Schemas...), &m.OnlySchema.ID
	}
	if m.Specs == nil {
		m.Specs = []partitionSpec{{Fields: m.OnlySpec}}
	}
	if m.CurrentSchema == nil {
		return errors.New("it has no current schema")
	}
	if m.CurrentSnapshot != nil && *m.CurrentSnapshot == -1 { // as Java wrote before version 3
		m.CurrentSnapshot = nil
	}
	if main, ok := m.Refs[mainBranch]; ok && m.CurrentSnapshot == nil {
		m.CurrentSnapshot = &main.Snapshot
	}
	return nil
}

func (m *metadata) schemaOf(id int) (*schema, error) {
	i := slices.IndexFunc(m.Schemas, func(s schema) bool { return s.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("it lacks the schema %d", id)
	}
	return &m.Schemas[i], nil
}

// snapshotOf returns nil if the snapshot has expired, or never was.
func (m *metadata) snapshotOf(id snapshotID) *snapshotRecord {
	i := slices.IndexFunc(m.Snapshots, func(r snapshotRecord) bool { return r.ID == id })
	if i < 0 {
		return nil
	}
	return &m.Snapshots[i]
}

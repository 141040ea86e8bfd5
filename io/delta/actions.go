package delta

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"reflect"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/table"
)

// An action is a line of a commit or a row of a checkpoint. Both JSON and Parquet decode into the types below.

type protocol struct {
	MinReaderVersion int32    `json:"minReaderVersion" glint:"minReaderVersion"`
	MinWriterVersion int32    `json:"minWriterVersion" glint:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitempty" glint:"readerFeatures"`
	WriterFeatures   []string `json:"writerFeatures,omitempty" glint:"writerFeatures"`
}

type metadata struct {
	ID               *string            `json:"id" glint:"id"`
	Name             *string            `json:"name,omitempty" glint:"name"`
	Description      *string            `json:"description,omitempty" glint:"description"`
	Format           *fileFormat        `json:"format" glint:"format"`
	SchemaString     *string            `json:"schemaString" glint:"schemaString"`
	PartitionColumns []string           `json:"partitionColumns" glint:"partitionColumns"`
	CreatedTime      *int64             `json:"createdTime,omitempty" glint:"createdTime"`
	Configuration    map[string]*string `json:"configuration" glint:"configuration"`
}

type fileFormat struct {
	Provider string             `json:"provider" glint:"provider"`
	Options  map[string]*string `json:"options" glint:"options"`
}

// An appVersion is the last write that an application has numbered.
type appVersion struct {
	AppID       string `json:"appId" glint:"appId"`
	Version     int64  `json:"version" glint:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty" glint:"lastUpdated"`
}

type addFile struct {
	Path             string             `json:"path" glint:"path"`
	PartitionValues  map[string]*string `json:"partitionValues" glint:"partitionValues"`
	Size             int64              `json:"size" glint:"size"`
	ModificationTime int64              `json:"modificationTime" glint:"modificationTime"`
	DataChange       *bool              `json:"dataChange" glint:"dataChange"`
	Stats            *string            `json:"stats,omitempty" glint:"stats"`
	Tags             map[string]*string `json:"tags,omitempty" glint:"tags"`
	DeletionVector   *deletionVector    `json:"deletionVector,omitempty" glint:"deletionVector"`
}

type removeFile struct {
	Path                 string             `json:"path" glint:"path"`
	DeletionTimestamp    *int64             `json:"deletionTimestamp" glint:"deletionTimestamp"`
	DataChange           *bool              `json:"dataChange" glint:"dataChange"`
	ExtendedFileMetadata *bool              `json:"extendedFileMetadata,omitempty" glint:"extendedFileMetadata"`
	PartitionValues      map[string]*string `json:"partitionValues" glint:"partitionValues"`
	Size                 *int64             `json:"size,omitempty" glint:"size"`
	DeletionVector       *deletionVector    `json:"deletionVector,omitempty" glint:"deletionVector"`
}

type sidecar struct {
	Path        string
	SizeInBytes int64
}

type commitInfo struct {
	Timestamp           any             `json:"timestamp"`
	InCommitTimestamp   *int64          `json:"inCommitTimestamp,omitempty"`
	Operation           *string         `json:"operation"`
	OperationParameters json.RawMessage `json:"operationParameters"`
	EngineInfo          any             `json:"engineInfo"`
}

// A fullAction is one that is written to a commit.
type fullAction struct {
	CommitInfo *commitInfo `json:"commitInfo,omitempty"`
	Protocol   *protocol   `json:"protocol,omitempty"`
	MetaData   *metadata   `json:"metaData,omitempty"`
	Txn        *appVersion `json:"txn,omitempty"`
	Add        *addFile    `json:"add,omitempty"`
	Remove     *removeFile `json:"remove,omitempty"`
}

// Each pass over a file decodes only the actions that it is about.
type (
	headerAction struct {
		Protocol *protocol
		MetaData *metadata
		Txn      *appVersion
		Sidecar  *sidecar
	}
	addAction    struct{ Add *addFile }
	infoAction   struct{ CommitInfo *commitInfo }
	commitAction struct {
		Txn      *appVersion
		Protocol *protocol
		MetaData *metadata
		Add      *fileName
		Remove   *fileName
	}
	fileName struct {
		Path           string
		DeletionVector *deletionVector
	}
)

// eachAction calls visit with each action of a file of the log, and its place there.
func eachAction[Action any](ctx context.Context, t *deltaTable, file table.DataFile, visit func(place int, action *Action) error) error {
	if !strings.HasSuffix(file.Path, ".json") {
		return damaged(file.Path, eachRow(ctx, t, file, visit))
	}
	return t.access.Use(ctx, file, func(content files.File) error {
		return damaged(file.Path, eachLine(ctx, content, visit))
	})
}

func eachLine[Action any](ctx context.Context, content files.File, visit func(int, *Action) error) error {
	const longestLine = 64 << 20 // a schema of some hundred thousand columns
	lines := bufio.NewScanner(stdio.NewSectionReader(content, 0, content.Size))
	lines.Buffer(make([]byte, min(content.Size+1, 256<<10)), longestLine)
	actions := 0
	for line := 1; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var action Action
		if err := json.Unmarshal(lines.Bytes(), &action); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		actions++
		if err := errors.Join(visit(line, &action), ctx.Err()); err != nil {
			return err
		}
	}
	if lines.Err() == nil && actions == 0 {
		return errors.New("it is empty")
	}
	return lines.Err()
}

// openParquet reads a file as its own schema says, if none is given.
func (t *deltaTable) openParquet(ctx context.Context, file table.DataFile, schema columnar.Schema) (io.Table, error) {
	source := files.Located(t.access.Disk(), []files.Location{{Path: file.Path}})
	if listed, err := source.List(ctx, t.access.Store); err != nil || len(listed) == 0 {
		return nil, errors.Join(err, fs.ErrNotExist)
	}
	return files.Open(ctx, parquet.Format{}, source, files.ReadOptions{Schema: schema, Stores: t.access.Store})
}

func eachRow[Action any](ctx context.Context, t *deltaTable, file table.DataFile, visit func(int, *Action) error) error {
	const batchRows = 512 // since each may have long statistics
	typed, err := govalue.Scalar(*new(Action))
	if err != nil {
		return err
	}
	schema := typed.Type.Fields
	decoder, err := govalue.NewRowDecoder(schema, reflect.TypeFor[Action](), nil)
	if err != nil {
		return err
	}
	rows, err := t.openParquet(ctx, file, schema)
	if err != nil {
		return err
	}
	request := io.RequestAll(schema)
	request.BatchRows = batchRows
	scan, err := rows.Scan(ctx, request)
	if err != nil {
		return err
	}
	place := 0
	return io.ForEachBatch(scan, len(schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
		actions := make([]Action, batch.Len)
		err := decoder.Decode(batch, reflect.ValueOf(actions), place)
		for i := 0; i < len(actions) && err == nil; i++ {
			err = visit(place, &actions[i])
			place++
		}
		return errors.Join(err, ctx.Err())
	})
}

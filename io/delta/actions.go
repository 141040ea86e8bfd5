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

// An action is a line of a commit or a row of a checkpoint. The types below have the fields that a reader
// needs, under the protocol's names in another letter case, so that both JSON and Parquet decode into them.

type protocol struct {
	MinReaderVersion int64
	ReaderFeatures   []string
}

type metadata struct {
	Description      *string
	Format           *struct{ Provider string }
	SchemaString     *string
	PartitionColumns []string
	Configuration    map[string]*string
}

type addFile struct {
	Path                   string
	PartitionValues        map[string]*string
	Size, ModificationTime int64
	Stats                  *string
	DeletionVector         *deletionVector
}

type removeFile struct {
	Path           string
	DeletionVector *deletionVector
}

type sidecar struct {
	Path        string
	SizeInBytes int64
}

type commitInfo struct {
	InCommitTimestamp *int64
	Operation         *string
	// OperationParameters has values of any type.
	OperationParameters json.RawMessage
}

// Each pass over a file decodes only the actions that it is about.
type (
	headerAction struct {
		Protocol *protocol
		MetaData *metadata
		Sidecar  *sidecar
	}
	addAction    struct{ Add *addFile }
	infoAction   struct{ CommitInfo *commitInfo }
	commitAction struct {
		Protocol *protocol
		MetaData *metadata
		Add      *addFile
		Remove   *removeFile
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
	source := files.Located(t.access.Disk(), []files.Location{{Path: file.Path}})
	if listed, err := source.List(ctx, t.access.Store); err != nil || len(listed) == 0 {
		return errors.Join(err, fs.ErrNotExist)
	}
	rows, err := files.Open(ctx, parquet.Format{}, source, files.ReadOptions{Schema: schema, Stores: t.access.Store})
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

package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/table"
)

// checkpointIsDue leaves the checkpoints of version 2 to the writers that asked for them.
func (s *snapshot) checkpointIsDue(version int64) bool {
	const usualInterval = 10
	interval, err := strconv.ParseInt(s.schema.Properties["delta.checkpointInterval"], 10, 64)
	if err != nil || interval <= 0 {
		interval = usualInterval
	}
	return version%interval == 0 && !slices.Contains(s.protocol.WriterFeatures, "v2Checkpoint")
}

// A checkpointRow is a fullAction without what only commits have.
type checkpointRow struct {
	Protocol *protocol   `glint:"protocol"`
	MetaData *metadata   `glint:"metaData"`
	Txn      *appVersion `glint:"txn"`
	Add      *addFile    `glint:"add"`
	Remove   *removeFile `glint:"remove"`
}

func (t *deltaTable) writeCheckpoint(ctx context.Context, version int64) error {
	s, err := t.snapshot(ctx, table.At{Version: &version})
	if err != nil {
		return err
	}
	target, err := t.target(logFolder+"/"+versionName(version, ".checkpoint.parquet"), io.ErrorIfExists)
	if err != nil {
		return err
	}
	typed, err := govalue.Scalar(checkpointRow{})
	if err != nil {
		return err
	}
	write, err := files.NewSink(parquet.Encoding{RowGroupRows: 16 << 10}, target).Begin(ctx, typed.Type.Fields)
	if err != nil {
		return err
	}
	rows := &checkpointWriter{encoder: write.NewEncoder(), pending: columnar.NewBuilder(typed.Type)}
	if err := cmp.Or(s.eachCheckpointRow(ctx, rows.add), rows.flush()); err != nil {
		return errors.Join(err, write.Abort())
	}
	if err := write.Commit(); err != nil {
		return err
	}
	return t.writeLog(ctx, "_last_checkpoint", io.Overwrite, fmt.Appendf(nil, `{"version":%d,"size":%d}`, version, rows.count))
}

type checkpointWriter struct {
	encoder io.Encoder
	pending *columnar.Builder
	count   int
}

func (w *checkpointWriter) add(row checkpointRow) error {
	const runRows = 4096
	value, err := govalue.Scalar(row)
	if err != nil {
		return err
	}
	w.pending.AppendRow(value, 0)
	if w.count++; w.pending.Len() < runRows {
		return nil
	}
	return w.flush()
}

func (w *checkpointWriter) flush() error {
	rows := w.pending.Finish()
	return cmp.Or(w.encoder.Append(nil, &columnar.Batch{Columns: rows.Children, Len: rows.Len}), w.encoder.Seal(nil), w.encoder.Flush())
}

func (s *snapshot) eachCheckpointRow(ctx context.Context, visit func(checkpointRow) error) error {
	err := cmp.Or(visit(checkpointRow{Protocol: s.protocol}), visit(checkpointRow{MetaData: s.metadata}))
	for _, app := range s.apps {
		err = cmp.Or(err, visit(checkpointRow{Txn: app}))
	}
	live := map[fileKey]bool{}
	err = cmp.Or(err, s.eachLive(ctx, func(add *addFile, path string) error {
		live[fileKey{path, add.DeletionVector.id()}], add.DataChange = true, new(false)
		return visit(checkpointRow{Add: add})
	}))
	retention, retentionErr := s.retention()
	tombstones, tombstonesErr := s.removedSince(ctx, time.Now().Add(-retention))
	for key, remove := range tombstones {
		if remove.DataChange = new(false); !live[key] {
			err = cmp.Or(err, visit(checkpointRow{Remove: remove}))
		}
	}
	return cmp.Or(err, retentionErr, tombstonesErr)
}

// removedSince returns the last removal of each file that was removed after a moment.
func (s *snapshot) removedSince(ctx context.Context, moment time.Time) (map[fileKey]*removeFile, error) {
	removed := map[fileKey]*removeFile{}
	for _, file := range slices.Concat(s.checkpoint, s.sidecars, s.commits) {
		err := eachAction(ctx, s.deltaTable, file, func(_ int, action *struct{ Remove *removeFile }) error {
			remove := action.Remove
			if remove == nil || remove.DeletionTimestamp == nil || *remove.DeletionTimestamp < moment.UnixMilli() {
				return nil
			}
			key, err := s.keyOf(remove.Path, remove.DeletionVector)
			removed[key] = remove
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return removed, nil
}

package iceberg

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
)

// The ids of the columns of a position delete file.
const deletedPathID, deletedRowID = 2147483546, 2147483545

var positionSchema = &table.Schema{Format: FormatName, Columns: []table.Column{
	{Name: "file_path", Type: columnar.String, Stored: columnar.Field{Name: "file_path", Type: columnar.String, ID: deletedPathID}},
	{Name: "pos", Type: columnar.BigInt, Stored: columnar.Field{Name: "pos", Type: columnar.BigInt, ID: deletedRowID}},
}}

// A positionFile lists deleted rows by their data file and their index in it.
type positionFile struct {
	*entry

	mu sync.Mutex
	// rows is by the recorded path. It is kept once it is read, if several data files may need it.
	rows map[string]*roaring64.Bitmap
}

func (f *positionFile) markDeleted(ctx context.Context, s *snapshot, data *entry, deleted *roaring64.Bitmap) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	rows := f.rows
	if rows == nil {
		if rows, err = f.read(ctx, s); err != nil {
			return err
		}
	}
	if f.deletes.target == "" {
		f.rows = rows
	}
	if own := rows[data.recorded]; own != nil {
		deleted.Or(own.Clone())
	}
	return nil
}

func (f *positionFile) read(ctx context.Context, s *snapshot) (map[string]*roaring64.Bitmap, error) {
	byPath := map[string]*roaring64.Bitmap{}
	err := s.eachDeleteBatch(ctx, f.entry, positionSchema, func(_ *columnar.Arena, batch *columnar.Batch) error {
		paths, indexes := batch.Columns[0], batch.Columns[1]
		var rows *roaring64.Bitmap
		for i := range batch.Len {
			if paths.IsNull(i) || indexes.IsNull(i) || indexes.Int64(i) < 0 {
				return damaged(s.dataFile(f.entry).Path, errors.New("a row lacks its file_path or its pos"))
			}
			if path := paths.Text(i); i == 0 || path != paths.Text(i-1) {
				if rows = byPath[path]; rows == nil {
					rows = roaring64.New()
					byPath[strings.Clone(path)] = rows
				}
			}
			rows.Add(uint64(indexes.Int64(i)))
		}
		return nil
	})
	return byPath, err
}

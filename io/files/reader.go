package files

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// A reader is one worker's part of a scan.
type reader struct {
	scan  *scan
	file  *fileScan
	inner io.Reader
	// alone means that the morsel is the whole file, whose own morsels the reader claims one after another.
	alone bool
	// isFirst means that the morsel is its file's first, and that the reader has yet to open later files ahead.
	isFirst bool
	// sharers are the readers that were in the file at the last claim.
	sharers int

	// storedRows are those of the format's current batch.
	storedRows int
	// live are the batch's rows that are not deleted, or nil for all.
	live []int32
}

func (r *reader) Claim() (bool, error) {
	for s := r.scan; s.next < len(s.entries); s.next++ {
		f := s.shared[s.next]
		if f == nil {
			return r.claimWhole(s.newFileScan(s.next, 1))
		}
		if err := f.open(); err != nil {
			return false, err
		}
		if f.inner != nil {
			if claimed, err := r.claimShare(f); claimed || err != nil {
				return claimed, err
			}
		}
		f.exhausted = true
		if err := f.closeIfDone(); err != nil {
			return false, err
		}
	}
	return false, r.enter(nil, false)
}

func (r *reader) claimWhole(f *fileScan) (bool, error) {
	r.scan.next++
	err := r.enter(f, true)
	r.sharers, r.isFirst = 1, true
	return err == nil, err
}

func (r *reader) claimShare(f *fileScan) (bool, error) {
	if r.file != f {
		if err := r.enter(f, false); err != nil {
			return false, err
		}
		r.inner, r.isFirst = f.inner.NewReader(), f.users == 1
	}
	r.sharers = f.users
	claimed, err := r.inner.Claim()
	return claimed, f.failed(err)
}

// enter moves the reader to another file, or to none.
func (r *reader) enter(f *fileScan, alone bool) error {
	left, wasAlone := r.file, r.alone
	*r = reader{scan: r.scan, file: f, alone: alone}
	if f != nil {
		f.users++
	}
	if left == nil {
		return nil
	}
	left.users--
	left.exhausted = left.exhausted || wasAlone
	return left.closeIfDone()
}

func (r *reader) Next(a *columnar.Arena) (int, error) {
	if r.isFirst {
		r.isFirst = false
		r.scan.openAhead(r.file.place)
	}
	for {
		var err error
		if r.storedRows, err = r.nextStored(a); r.storedRows == 0 || err != nil {
			return 0, r.file.failed(err)
		}
		if r.live = r.liveRows(a); r.live == nil {
			return r.storedRows, nil
		}
		if len(r.live) > 0 {
			return len(r.live), nil
		}
	}
}

// nextStored moves to the format's next batch.
func (r *reader) nextStored(a *columnar.Arena) (int, error) {
	f := r.file
	if !r.alone {
		return r.inner.Next(a)
	}
	if err := f.open(); err != nil || f.inner == nil {
		return 0, err
	}
	if r.inner == nil {
		r.inner = f.inner.NewReader()
	} else if rows, err := r.inner.Next(a); rows > 0 || err != nil {
		return rows, err
	}
	for {
		claimed, err := r.inner.Claim()
		if err = cmp.Or(err, r.scan.ctx.Err()); err != nil {
			return 0, err
		}
		if !claimed {
			r.inner = nil
			return 0, f.close()
		}
		if rows, err := r.inner.Next(a); rows > 0 || err != nil {
			return rows, err
		}
	}
}

// firstRow returns the index in the file of the batch's first stored row.
func (r *reader) firstRow() int64 { return r.inner.(io.Positioned).Position().Row }

// deletedBefore returns how many of the file's rows before an index are deleted.
func (r *reader) deletedBefore(row int64) int64 {
	if r.file.deleted == nil || row == 0 {
		return 0
	}
	return int64(r.file.deleted.Rank(uint64(row - 1)))
}

func (r *reader) liveRows(a *columnar.Arena) []int32 {
	if r.file.deleted == nil {
		return nil
	}
	first := r.firstRow()
	if r.deletedBefore(first) == r.deletedBefore(first+int64(r.storedRows)) {
		return nil
	}
	live := columnar.Alloc[int32](a, r.storedRows)[:0]
	for row := range r.storedRows {
		if !r.file.deleted.Contains(uint64(first) + uint64(row)) {
			live = append(live, int32(row))
		}
	}
	return live
}

// Position counts only rows that are not deleted, so that those of a batch follow each other.
func (r *reader) Position() io.Position {
	first := r.firstRow()
	return io.Position{File: r.file.ordinal, Row: first - r.deletedBefore(first)}
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	if selection == nil {
		selection = r.live
	} else if r.live != nil {
		selection = columnar.Gather(a, r.live, selection)
	}
	switch column := &r.file.columns[i]; {
	case column.rowIndex:
		return r.rowIndexes(a, column.firstRow+r.firstRow(), selection), nil
	case column.constant != nil && selection == nil:
		return column.constant.Repeat(a, 0, r.storedRows), nil
	case column.constant != nil:
		return column.constant.Repeat(a, 0, len(selection)), nil
	default:
		v, err := r.inner.Column(a, column.index, selection)
		if err == nil {
			v, err = column.apply(a, v)
		}
		return v, r.file.failed(err)
	}
}

func (r *reader) rowIndexes(a *columnar.Arena, first int64, selection []int32) *columnar.Vector {
	if selection == nil {
		selection = a.Sequence(0, r.storedRows)
	}
	indexes := columnar.Alloc[int64](a, len(selection))
	for i, row := range selection {
		indexes[i] = first + int64(row)
	}
	return columnar.Of(a, columnar.BigInt, indexes)
}

// Release implements io.Releaser.
func (r *reader) Release() {
	if inner, ok := r.inner.(io.Releaser); ok {
		inner.Release()
	}
}

func (r *reader) Size() int64 {
	if r.inner == nil {
		return 0
	}
	if remote, ok := r.file.file.ReaderAt.(Remote); ok {
		return r.inner.Size() + remote.Held()/int64(r.sharers)
	}
	return r.inner.Size()
}

package files

import (
	"context"
	"errors"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// Scan reads the files in order, with only those open that a reader is in.
func (t *Table) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	s := &scan{ctx: ctx, table: t, request: request}
	if err := s.advance(); err != nil {
		return nil, err
	}
	return s, nil
}

// A scan changes only in Claim, which readers call one at a time.
type scan struct {
	ctx     context.Context
	table   *Table
	request io.Request
	next    int       // the first file not yet opened or skipped
	current *fileScan // the one that morsels come from; nil after the last

	mu      sync.Mutex // guards readers
	readers []*reader
}

// A fileScan is the scan of one open file.
type fileScan struct {
	io.Scan
	*binding
	entry   *entry
	ordinal int
	release func() error
	remote  Remote // or nil
	users   int    // the readers that are in the file, and the scan while it is current
}

func (f *fileScan) leave() error {
	if f == nil {
		return nil
	}
	if f.users--; f.users > 0 {
		return nil
	}
	return f.entry.failed(errors.Join(f.Close(), f.release()))
}

// advance opens the next file that may have wanted rows.
func (s *scan) advance() error {
	err := s.current.leave()
	for s.current = nil; err == nil && s.current == nil && s.next < len(s.table.entries); s.next++ {
		s.current, err = s.open(s.next)
		err = s.table.entries[s.next].failed(err)
	}
	return err
}

func (s *scan) open(i int) (*fileScan, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	b, err := s.table.bind(i, s.request.Positions, s.request.Schema)
	if err != nil || !b.mayMatch(s.request.Predicates()) {
		return nil, err
	}
	e := s.table.entries[i]
	file, release, err := s.table.source.open(s.ctx, e)
	if err != nil {
		return nil, err
	}
	request := s.request
	request.Positions, request.Schema = b.positions, b.schema
	request.Predicates = func() []io.Predicate { return b.translate(s.request.Predicates()) }
	inner, err := e.part.Scan(s.ctx, file, request)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	remote, _ := file.ReaderAt.(Remote)
	return &fileScan{Scan: inner, binding: b, entry: e, ordinal: i, release: release, remote: remote, users: 1}, nil
}

func (s *scan) Morsels() int {
	switch {
	case s.current == nil:
		return 1
	case s.next == len(s.table.entries):
		return s.current.Morsels()
	default:
		return 0
	}
}

func (s *scan) NewReader() io.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &reader{scan: s}
	s.readers = append(s.readers, r)
	return r
}

func (s *scan) Close() error {
	err := s.current.leave()
	for _, r := range s.readers {
		err = errors.Join(err, r.file.leave())
	}
	s.current, s.readers = nil, nil
	return err
}

type reader struct {
	scan  *scan
	file  *fileScan
	inner io.Reader
	rows  int
	// sharers are the readers that were in the file at the last claim.
	sharers int
}

func (r *reader) Claim() (bool, error) {
	for s := r.scan; s.current != nil; {
		if r.file != s.current {
			left := r.file
			r.file, r.inner = s.current, s.current.NewReader()
			r.file.users++
			if err := left.leave(); err != nil {
				return false, err
			}
		}
		r.sharers = r.file.users - 1
		if claimed, err := r.inner.Claim(); claimed || err != nil {
			return claimed, r.file.entry.failed(err)
		}
		if err := s.advance(); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (r *reader) Next(a *columnar.Arena) (n int, err error) {
	if r.rows, err = r.inner.Next(a); err != nil {
		return 0, r.file.entry.failed(err)
	}
	return r.rows, nil
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	column := &r.file.columns[i]
	if column.rowIndex {
		if selection == nil {
			selection = a.Sequence(0, r.rows)
		}
		indexes, first := columnar.Alloc[int64](a, len(selection)), r.Position().Row
		for j, row := range selection {
			indexes[j] = first + int64(row)
		}
		return columnar.Of(a, columnar.BigInt, indexes), nil
	}
	if column.constant != nil {
		if selection != nil {
			return column.constant.Repeat(a, 0, len(selection)), nil
		}
		return column.constant.Repeat(a, 0, r.rows), nil
	}
	v, err := r.inner.Column(a, column.index, selection)
	if err == nil {
		v, err = column.apply(a, v)
	}
	if err != nil {
		return nil, r.file.entry.failed(err)
	}
	return v, nil
}

func (r *reader) Position() io.Position {
	return io.Position{File: r.file.ordinal, Row: r.inner.(io.Positioned).Position().Row}
}

func (r *reader) Size() int64 {
	if r.inner == nil {
		return 0
	}
	if r.file.remote != nil {
		return r.inner.Size() + r.file.remote.Held()/int64(max(r.sharers, 1))
	}
	return r.inner.Size()
}

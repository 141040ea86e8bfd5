package files

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// Readers take turns to claim morsels, so no file should be opened during a claim. A small file is therefore one
// morsel, which its reader opens. A large one is shared among readers, and must be open to be cut into morsels:
// it is opened ahead, by a reader that has just entered an earlier file.
const (
	// A file of up to smallFile bytes is one morsel. So is one of up to mediumFile, while enough others remain for every reader.
	smallFile  = 256 << 10
	mediumFile = 8 << 20
)

// Scan reads the files in order, or backwards for a ranking, with few more open than those that a reader is in.
func (t *Table) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	for _, position := range request.Positions {
		if err := t.conflicts[position]; err != nil {
			return nil, err
		}
	}
	if request.Ranking != nil && request.Ranking.Column >= len(request.Positions) {
		request.Ranking = nil // A table that wraps this one has changed the columns, and not the hint.
	}
	entries, err := t.entriesFor(ctx, request)
	if err != nil {
		return nil, err
	}
	predicates := request.Predicates()
	entries = slices.DeleteFunc(entries, func(e numberedEntry) bool { return !t.mayMatchUnopened(e.entry, request.Positions, predicates) })
	if t.isBetterBackwards(ctx, entries, request) {
		slices.Reverse(entries)
	}
	s := &scan{ctx: ctx, table: t, request: request, entries: entries, shared: map[int]*fileScan{}}
	for i, e := range entries {
		later := len(entries) - 1 - i
		isWhole := e.Size <= smallFile && len(entries) > 1 || e.Size <= mediumFile && later >= 2*request.Threads
		if !isWhole || e.stream != nil {
			s.shared[i] = s.newFileScan(i, request.Threads)
		}
	}
	if first := s.shared[0]; first != nil {
		if err := first.open(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

type scan struct {
	ctx     context.Context
	table   *Table
	request io.Request
	entries []numberedEntry
	// shared has, by their place among the entries, the files that readers share. The map never changes.
	shared map[int]*fileScan
	// next is the entry that morsels come from. Only Claim uses it.
	next int

	mu      sync.Mutex // guards readers
	readers []*reader
}

func (s *scan) Morsels() int {
	switch only := s.shared[0]; {
	case len(s.shared) == 0:
		return max(len(s.entries), 1)
	case len(s.entries) > 1:
		return 0
	case only.inner == nil:
		return 1
	default:
		return only.inner.Morsels()
	}
}

func (s *scan) NewReader() io.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &reader{scan: s}
	s.readers = append(s.readers, r)
	return r
}

func (s *scan) Close() (err error) {
	for _, r := range s.readers {
		err = errors.Join(err, r.file.close())
	}
	for _, f := range s.shared {
		err = errors.Join(err, f.close())
	}
	s.readers = nil
	return err
}

// openAhead opens a shared file that follows the one at a place. Its reader meets any error.
func (s *scan) openAhead(place int) {
	const filesAhead = 2
	for ahead := 1; ahead <= min(filesAhead, s.request.Threads-1) && s.request.Limit == 0; ahead++ {
		if f := s.shared[place+ahead]; f != nil {
			_ = f.open()
		}
	}
}

// A fileScan is the scan of one file.
type fileScan struct {
	scan *scan
	numberedEntry
	place, threads int

	opening sync.Once
	err     error // of the opening
	file    openFile
	// inner is nil if the file has no wanted rows, or is not open.
	inner io.Scan
	*binding
	deleted table.RowSet // or nil

	// users are the readers that are in a shared file, and exhausted is set once it has no more morsels. Only Claim uses them.
	users     int
	exhausted bool
}

func (s *scan) newFileScan(place, threads int) *fileScan {
	return &fileScan{scan: s, numberedEntry: s.entries[place], place: place, threads: threads}
}

// open is safe for concurrent use, and does its work once.
func (f *fileScan) open() error {
	f.opening.Do(func() { f.err = f.failed(f.start()) })
	return f.err
}

func (f *fileScan) failed(err error) error { return cannotRead(f.Path, err) }

func (f *fileScan) start() (err error) {
	ctx, t, request := f.scan.ctx, f.scan.table, f.scan.request
	if err := ctx.Err(); err != nil || !t.mayMatchUnopened(f.entry, request.Positions, request.Predicates()) {
		return err
	}
	if f.file, err = t.open(ctx, f.entry); err != nil {
		f.file = openFile{}
		return err
	}
	defer func() {
		if err != nil || f.inner == nil {
			err = errors.Join(f.close(), err)
		}
	}()
	part, err := t.partOf(ctx, f.entry, f.file.File)
	if err != nil {
		return err
	}
	if f.binding, err = t.bind(f.numberedEntry, part, request.Positions, request.Schema); err != nil || !f.mayMatch(request.Predicates()) {
		return err
	}
	if f.DeletedRows != nil {
		if f.deleted, err = f.DeletedRows(ctx); err != nil {
			return err
		}
	}
	return f.scanPart(part)
}

func (f *fileScan) scanPart(part Part) (err error) {
	request := f.scan.request
	request.Positions, request.Schema, request.Threads = f.positions, f.schema, f.threads
	request.Numbered = request.Numbered || f.deleted != nil || slices.ContainsFunc(f.columns, func(c boundColumn) bool { return c.rowIndex })
	request.Predicates = func() []io.Predicate { return f.translate(f.scan.request.Predicates()) }
	request.Rows = f.rows
	request.Ranking = f.translateRanking(request.Ranking)
	if f.deleted != nil || len(f.scan.request.Predicates()) > 0 {
		request.Limit = 0 // The part cannot know how many of its rows will count.
	}
	open := func(request io.Request) (io.Scan, error) { return part.Scan(f.scan.ctx, f.file.File, request) }
	var inner io.Scan
	if request.Numbered {
		inner, err = io.ScanPositioned(request, open)
	} else {
		inner, err = open(request)
	}
	if err == nil {
		f.inner = inner
	}
	return err
}

// close may be called again, and on nil.
func (f *fileScan) close() (err error) {
	if f == nil || f.file.close == nil {
		return nil
	}
	if f.inner != nil {
		err = f.inner.Close()
	}
	err = errors.Join(err, f.file.close())
	f.inner, f.file = nil, openFile{}
	return f.failed(err)
}

// closeIfDone closes a shared file that no reader needs any more.
func (f *fileScan) closeIfDone() error {
	if f.users > 0 || !f.exhausted {
		return nil
	}
	return f.close()
}

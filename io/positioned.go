package io

import "github.com/glintdf/glint/columnar"

// ScanPositioned opens a scan whose readers are all Positioned. If those of the source are not, one reader counts
// every row, so the source may neither skip rows nor share them out.
func ScanPositioned(request Request, open func(Request) (Scan, error)) (Scan, error) {
	request.Numbered = true
	scan, err := open(request)
	if err != nil {
		return nil, err
	}
	first := scan.NewReader()
	if _, ok := first.(Positioned); ok {
		unused := make(chan Reader, 1)
		unused <- first
		return &probedScan{scan, unused}, nil
	}
	if err := scan.Close(); err != nil {
		return nil, err
	}
	request.Predicates = func() []Predicate { return nil }
	request.Threads, request.Ranking = 1, nil
	if scan, err = open(request); err != nil {
		return nil, err
	}
	return &countedScan{Scan: scan}, nil
}

// A probedScan hands out the reader that was made to learn its type before it makes others.
type probedScan struct {
	Scan
	unused chan Reader
}

func (s *probedScan) NewReader() Reader {
	select {
	case reader := <-s.unused:
		return reader
	default:
		return s.Scan.NewReader()
	}
}

// A countedScan is one morsel.
type countedScan struct {
	Scan
	claimed bool
}

func (s *countedScan) Morsels() int      { return 1 }
func (s *countedScan) NewReader() Reader { return &countedReader{scan: s} }

type countedReader struct {
	Reader // nil in all but the reader that claimed the morsel
	scan   *countedScan
	// The current batch is rows first to next-1.
	first, next int64
}

func (r *countedReader) Claim() (bool, error) {
	if r.scan.claimed {
		return false, nil
	}
	r.scan.claimed = true
	r.Reader = r.scan.Scan.NewReader()
	return r.Reader.Claim()
}

func (r *countedReader) Next(a *columnar.Arena) (int, error) {
	for {
		rows, err := r.Reader.Next(a)
		if rows > 0 || err != nil {
			r.first = r.next
			r.next += int64(rows)
			return rows, err
		}
		if claimed, err := r.Reader.Claim(); !claimed || err != nil {
			return 0, err
		}
	}
}

func (r *countedReader) Position() Position { return Position{Row: r.first} }

func (r *countedReader) Size() int64 {
	if r.Reader == nil {
		return 0
	}
	return r.Reader.Size()
}

package orc

import (
	"context"
	"sync"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/decode"
	"github.com/glintdf/glint/io/orc/internal/meta"
)

// Stripes are cut into morsels of at most mostMorselRows, and toward the end of a scan down to
// leastMorselRows, so that workers finish together. A cut costs a chunk of each stream.
const mostMorselRows = 1 << 20

var leastMorselRows int64 = 64 << 10 // tests lower it

// A span is the rows from to to-1 of a stripe.
type span struct{ from, to int64 }

// A morsel is a stripe, or some of its row groups.
type morsel struct {
	stripe *sharedStripe
	span
}

// A sharedStripe is opened by the first reader of one of its morsels.
type sharedStripe struct {
	index int
	// firstRow is the index in the file of the stripe's first row.
	firstRow int64
	open     func() (*decode.Stripe, error)
}

type scan struct {
	*part
	file    files.File
	request io.Request
	// remote is nil for a local file.
	remote files.Remote
	// morsels loses each as it is claimed, which frees a stripe's dictionaries when its readers are done.
	morsels          []morsel
	claimed          int
	stripeStatistics func() ([][]meta.Statistics, error)
}

func (p *part) Scan(_ context.Context, file files.File, request io.Request) (io.Scan, error) {
	s := &scan{part: p, file: file, request: request}
	if _, err := s.newColumns(); err != nil {
		return nil, err
	}
	s.remote, _ = file.ReaderAt.(files.Remote)
	s.stripeStatistics = sync.OnceValues(func() ([][]meta.Statistics, error) { return p.footer.ReadStripeStatistics(file) })
	isLimited := request.Limit > 0 && len(request.Predicates()) == 0
	firstRow := int64(0)
	for i, stripe := range p.footer.Stripes {
		if isLimited && firstRow >= request.Limit {
			break
		}
		shared := &sharedStripe{index: i, firstRow: firstRow}
		shared.open = sync.OnceValues(func() (*decode.Stripe, error) { return decode.OpenStripe(file, p.footer, stripe, p.zone) })
		for from := int64(0); from < stripe.Rows; {
			to := from + s.morselRows(stripe, from, p.footer.Rows-firstRow-from)
			s.morsels = append(s.morsels, morsel{shared, span{from, to}})
			from = to
		}
		firstRow += stripe.Rows
	}
	return s, nil
}

func (s *scan) newColumns() ([]*decode.Column, error) {
	columns := make([]*decode.Column, len(s.request.Positions))
	for i, position := range s.request.Positions {
		var err error
		if columns[i], err = decode.NewColumn(s.root.Children[position], s.request.Schema[i]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// morselRows returns the size of the morsel that starts at a row of a stripe, given the rows that are left in the scan.
func (s *scan) morselRows(stripe meta.Stripe, from, inScan int64) int64 {
	inStripe, group, threads := stripe.Rows-from, s.footer.RowGroupSize, int64(s.request.Threads)
	if s.remote != nil || threads <= 1 || group == 0 || stripe.IndexSize == 0 {
		return inStripe
	}
	size := max(leastMorselRows, stripe.Rows/(16*threads), min(mostMorselRows, inScan/(2*threads)))
	size = (size + group - 1) / group * group
	if inStripe < size+leastMorselRows {
		return inStripe
	}
	return size
}

func (s *scan) Morsels() int         { return max(len(s.morsels), 1) }
func (s *scan) NewReader() io.Reader { return &reader{scan: s} }
func (s *scan) Close() error         { return nil }

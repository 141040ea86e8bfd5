package decode

import (
	"io"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// A Stripe is what the readers of one stripe share. Its parts are read when they are first wanted.
type Stripe struct {
	meta.Stripe
	File   *meta.Footer
	Footer *meta.StripeFooter
	// ReaderZone is where a timestamp shows the time that its writer saw.
	ReaderZone *temporal.Zone
	shared     []sharedColumn // by ID
}

type sharedColumn struct {
	index      once[[]meta.IndexEntry]
	dictionary once[*columnar.Vector]
}

// A once is a value that is computed by the first to want it.
type once[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (o *once[T]) get(compute func() (T, error)) (T, error) {
	o.once.Do(func() { o.value, o.err = compute() })
	return o.value, o.err
}

// OpenStripe reads a stripe's footer.
func OpenStripe(file io.ReaderAt, footer *meta.Footer, stripe meta.Stripe, readerZone *temporal.Zone) (*Stripe, error) {
	own, err := footer.ReadStripeFooter(file, stripe)
	if err != nil {
		return nil, err
	}
	return &Stripe{Stripe: stripe, File: footer, Footer: own, ReaderZone: readerZone, shared: make([]sharedColumn, len(own.Columns))}, nil
}

// Index returns a column's entry for each row group, or none.
func (s *Stripe) Index(file io.ReaderAt, id int) ([]meta.IndexEntry, error) {
	return s.shared[id].index.get(func() ([]meta.IndexEntry, error) {
		size := s.File.RowGroupSize
		if size == 0 {
			return nil, nil
		}
		entries, err := s.File.ReadIndex(file, &s.Footer.Columns[id])
		if int64(len(entries)) != (s.Rows+size-1)/size {
			return nil, err
		}
		return entries, err
	})
}

// A source is one column in one stripe.
type source struct {
	*meta.StripeColumn
	file   io.ReaderAt
	stripe *Stripe
	id     int
}

func (s *Stripe) source(file io.ReaderAt, id int) source {
	return source{StripeColumn: &s.Footer.Columns[id], file: file, stripe: s, id: id}
}

func (s source) open(r *stream.Reader, kind meta.StreamKind) {
	r.Open(s.file, s.Streams[kind], s.stripe.File.Compression)
}

package orc

import (
	stdio "io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/decode"
)

type reader struct {
	*scan
	columns []*decode.Column
	// opened is the stripe that the columns are in.
	opened *decode.Stripe
	window files.Window // of a remote stripe

	morsel  morsel
	started bool
	// spans are the morsel's rows that are neither read nor ruled out.
	spans []span
	batch span
}

func (r *reader) Claim() (bool, error) {
	if r.window != nil {
		r.window.Release()
		r.window = nil
	}
	if r.claimed == len(r.morsels) {
		return false, nil
	}
	r.morsel, r.started = r.morsels[r.claimed], false
	r.morsels[r.claimed] = morsel{}
	r.claimed++
	return true, nil
}

// start finds the morsel's wanted rows, and moves the columns to their stripe.
func (r *reader) start() (err error) {
	r.started = true
	if len(r.request.Positions) == 0 {
		r.spans = []span{r.morsel.span}
		return nil
	}
	r.spans, err = r.prune(r.morsel)
	if len(r.spans) == 0 {
		return err
	}
	stripe, err := r.morsel.stripe.open()
	if stripe == r.opened || err != nil {
		return err
	}
	if r.columns == nil {
		if r.columns, err = r.newColumns(); err != nil {
			return err
		}
	}
	var content stdio.ReaderAt = r.file
	if r.remote != nil {
		var extents []files.Extent
		for _, column := range r.columns {
			extents = append(extents, column.Extents(stripe)...)
		}
		r.window = r.remote.Prefetch(extents)
		content = r.window
	}
	for _, column := range r.columns {
		if err := column.Open(content, stripe); err != nil {
			return err
		}
	}
	r.opened = stripe
	return nil
}

func (r *reader) Next(a *columnar.Arena) (int, error) {
	if !r.started {
		if err := r.start(); err != nil {
			return 0, err
		}
	}
	if len(r.spans) == 0 {
		return 0, nil
	}
	rest := &r.spans[0]
	rows, err := r.rowsThatFit(a, rest.from, int(min(int64(r.request.BatchRows), rest.to-rest.from)))
	if err != nil {
		return 0, err
	}
	r.batch = span{rest.from, rest.from + int64(rows)}
	rest.from = r.batch.to
	if rest.from == rest.to {
		r.spans = r.spans[1:]
	}
	return rows, nil
}

// rowsThatFit returns how many of the next rows make a batch within the worker's budget, by the lengths of their strings and lists.
func (r *reader) rowsThatFit(a *columnar.Arena, from int64, rows int) (int, error) {
	budget := a.Budget()
	for {
		limit := budget.BatchBytes
		if rows == 1 {
			limit = budget.ValueBytes
		}
		var bytes int64
		for _, column := range r.columns {
			more, err := column.Weigh(a, from, rows, limit)
			if err != nil {
				return 0, err
			}
			bytes += more
		}
		if bytes <= limit {
			return rows, nil
		}
		if rows == 1 {
			return 0, budget.CheckValue(bytes)
		}
		rows = max(1, min(rows*3/4, int(int64(rows)*limit/bytes)))
	}
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	return r.columns[i].Read(a, r.batch.from, int(r.batch.to-r.batch.from), selection)
}

func (r *reader) Position() io.Position {
	return io.Position{Row: r.morsel.stripe.firstRow + r.batch.from}
}

func (r *reader) Size() (size int64) {
	for _, column := range r.columns {
		size += column.Size()
	}
	return size
}

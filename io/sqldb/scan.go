package sqldb

import (
	"context"
	"database/sql"
	"errors"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/io"
)

func (t *table) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	s := &scan{table: t, request: request, queries: []query{t.queryFor(request)}}
	var err error
	if t.rangeCount > 1 && request.Limit <= 0 {
		if s.queries, err = t.split(ctx, s.queries[0]); err != nil {
			return nil, s.failed(err)
		}
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s, nil
}

// A scan of one query makes a morsel of each batch of rows, so that many workers
// can take them from one connection. A scan in ranges makes a morsel of each query.
type scan struct {
	table   *table
	request io.Request
	queries []query
	// cursors has one for each query that has been claimed.
	cursors []*cursor
	ctx     context.Context
	cancel  context.CancelFunc
}

// A cursor is one query on a connection of its own.
type cursor struct {
	query query
	conn  *sql.Conn // nil once the rows have ended
	rows  *sql.Rows // nil until the first is wanted
}

func (c *cursor) close() error {
	if c.conn == nil {
		return nil
	}
	var err error
	if c.rows != nil {
		err = errors.Join(c.rows.Err(), c.rows.Close())
	}
	_ = c.conn.Close() // it fails only if the pool has discarded the connection
	c.conn = nil
	return err
}

func (s *scan) failed(err error) error { return failed(err, "read %s", s.table.name) }

func (s *scan) inRanges() bool { return len(s.queries) > 1 }

func (s *scan) Morsels() int {
	if s.inRanges() {
		return len(s.queries)
	}
	return 0
}

// connectNext gives the next query its connection. Taking them in the morsels' order
// means that in a small pool, the earliest morsel never waits for a later one.
func (s *scan) connectNext() (*cursor, error) {
	defer waiting.Begin(s.ctx)()
	conn, err := s.table.DB.Conn(s.ctx)
	if err != nil {
		return nil, s.failed(err)
	}
	c := &cursor{query: s.queries[len(s.cursors)], conn: conn}
	s.cursors = append(s.cursors, c)
	return c, nil
}

func (s *scan) NewReader() io.Reader {
	r := &reader{scan: s, batch: columnar.NewBatchBuilder(s.request.Schema.Types())}
	for i, builder := range r.batch.Columns {
		r.receivers = append(r.receivers, &receiver{Builder: builder, rounds: s.table.columns[s.request.Positions[i]].rounds})
	}
	if len(r.receivers) == 0 {
		r.receivers = []any{new(int64)}
	}
	return io.FromBatches(r)
}

// Close cancels the queries first, or a driver would wait for all the rows that are left.
func (s *scan) Close() error {
	s.cancel()
	for _, c := range s.cursors {
		_ = c.close() // it can only report the cancellation
	}
	return nil
}

type reader struct {
	*scan
	cursor    *cursor // of a scan in ranges
	batch     *columnar.BatchBuilder
	receivers []any
	unread    bool
}

func (r *reader) Claim() (claimed bool, err error) {
	if r.inRanges() {
		if len(r.cursors) == len(r.queries) {
			return false, nil
		}
		r.cursor, err = r.connectNext()
		return err == nil, err
	}
	if len(r.cursors) == 0 {
		if _, err := r.connectNext(); err != nil {
			return false, err
		}
	}
	err = r.fill(r.cursors[0])
	return r.unread, err
}

// fill reads a cursor's next rows into the batch.
func (r *reader) fill(c *cursor) (err error) {
	const batchBytes, checkEvery = 16 << 20, 32
	r.batch.Reset()
	if r.Size() > batchBytes {
		r.batch.Finish() // lets go of the memory
	}
	r.unread = false
	if c.conn == nil {
		return nil
	}
	if c.rows == nil {
		endWait := waiting.Begin(r.ctx)
		c.rows, err = c.conn.QueryContext(r.ctx, c.query.text(), c.query.args...) //nolint:rowserrcheck // close checks
		endWait()
		if err != nil {
			return r.failed(err)
		}
	}
	for r.batch.Len < r.request.BatchRows && (r.batch.Len%checkEvery != 0 || r.Size() <= batchBytes) {
		if !c.rows.Next() {
			return r.failed(c.close())
		}
		if err := c.rows.Scan(r.receivers...); err != nil {
			return r.failed(err)
		}
		r.batch.Len++
		r.unread = true
	}
	return nil
}

func (r *reader) Next(a *columnar.Arena) (*columnar.Batch, error) {
	if r.inRanges() {
		if err := r.fill(r.cursor); err != nil {
			return nil, err
		}
	}
	if !r.unread {
		return nil, nil
	}
	r.unread = false
	return r.batch.Batch(a), nil
}

func (r *reader) Size() int64 { return r.batch.Size() }

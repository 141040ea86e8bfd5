package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/glintdf/glint/io/formats"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/physical/exec"
)

// A Destination is where to write, as files in a format.
type Destination struct {
	Format  string
	Options map[string]string
	Target  files.Target
}

// Write writes the rows to files.
func (q *Query) Write(to Destination) error {
	sink, err := q.session.fileSink(q.access, to)
	if err != nil {
		return err
	}
	q.consumer = strings.Join([]string{"Write", to.Format, to.Target.Path}, " ")
	return q.session.afterWrite(q.write(sink), to.Target.Path)
}

// WriteSink writes the rows to a sink, in one transaction.
func (q *Query) WriteSink(sink io.Sink) error { return q.session.afterWrite(q.write(sink), anywhere) }

// Print is WriteSink for a sink that no query can read, so that the cache stays valid.
func (q *Query) Print(sink io.Sink) error {
	q.consumer = "Print"
	return q.write(sink)
}

func (q *Query) write(sink io.Sink) error {
	q.consumer = cmp.Or(q.consumer, "Write")
	return q.run(func(t *exec.Task) (err error) {
		transaction, err := sink.Begin(memory.WithAccount(t.Context, t.Memory()), q.Schema())
		if err != nil {
			return err
		}
		complete := false
		defer func() {
			if !complete { // also after a panic
				err = errors.Join(err, transaction.Abort())
			}
		}()
		if err := t.Encode(q.physical, transaction.NewEncoder); err != nil {
			return err
		}
		complete = true
		return transaction.Commit()
	})
}

// fileSink returns the sink of a path that a query or a catalog names. Only the warehouse's own files are written otherwise.
func (s *Session) fileSink(access *formats.Access, to Destination) (_ io.Sink, err error) {
	if folders := s.Runtime.folders; folders != nil {
		if to.Target, err = folders.Target(to.Target); err != nil {
			return nil, err
		}
	}
	return access.Sink(to.Format, to.Target, to.Options)
}

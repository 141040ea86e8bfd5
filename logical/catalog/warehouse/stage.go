package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/glintdf/glint/io/files"
)

const stagesFolder = "stages"

// A Stage is a private folder in which a write makes its files. It is locked, so
// one that is not was left by a killed process.
type Stage struct {
	dir  string
	lock *flock.Flock
}

func newID() string { return strings.ToLower(rand.Text()) }

// NewStage returns a stage, which the caller must close.
func (w *Warehouse) NewStage(ctx context.Context) (*Stage, error) {
	s := stageIn(w.meta(stagesFolder, newID()))
	return s, w.exclusively(ctx, func() error {
		if err := os.MkdirAll(s.dir, 0o777); err != nil {
			return err
		}
		return s.lock.Lock()
	})
}

func stageIn(dir string) *Stage { return &Stage{dir, newLock(filepath.Join(dir, "lock"))} }

// Folder stands for the table's. It does not exist yet.
func (s *Stage) Folder() string { return filepath.Join(s.dir, "data") }

// Close removes whatever no commit has taken. What it cannot, a later sweep does.
func (s *Stage) Close() {
	_ = errors.Join(s.lock.Close(), os.RemoveAll(s.dir))
}

// partitions returns the files in the stage, which may be nil.
func (s *Stage) partitions(ctx context.Context) (partitions, error) {
	found := partitions{}
	if s == nil {
		return found, nil
	}
	locations, err := files.Paths(s.Folder()).List(ctx, nil)
	for _, l := range locations {
		found[l.Partition] = append(found[l.Partition], path.Base(l.Path))
	}
	return found, err
}

// sweepStages needs the lock.
func (w *Warehouse) sweepStages() {
	names, _ := children(w.meta(stagesFolder))
	for _, name := range names {
		s := stageIn(w.meta(stagesFolder, name))
		if abandoned, _ := s.lock.TryLock(); abandoned {
			s.Close()
		}
	}
}

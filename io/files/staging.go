package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	stdio "io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io/table"
)

// A Staging is new data files on their way into a folder, on disk or in a store. No reader sees them
// until they are put in place. Every kind of table makes its files through one.
type Staging struct {
	ctx context.Context
	// prefix starts the paths of the files.
	prefix string
	stage  *stage
	// store is nil for a local folder.
	store *storeFolder
	// name starts that of each file. Names sort by time, so that appended rows are read after the old ones.
	name string

	mu      sync.Mutex // guards the rest
	layout  *layout
	created map[string]int // how many files, by folder
	open    map[*stagedFile]bool
}

// NewStaging starts to make files for the folder at target.Path, whose other partitions are given. Of the
// target it also uses Within, StageDir, PartitionBy, URLSafeFolders, Zone, Stores and SpoolDir. The caller must close it.
func NewStaging(ctx context.Context, target Target, existing []table.Partition) (*Staging, error) {
	return newStaging(ctx, target, existing, true)
}

// newStaging makes a local stage inside the target, or else beside it, from where it can take the target's place.
func newStaging(ctx context.Context, target Target, existing []table.Partition, inside bool) (s *Staging, err error) {
	s = &Staging{
		ctx: ctx, prefix: strings.TrimSuffix(filepath.ToSlash(target.Path), "/") + "/",
		name:    partPrefix + time.Now().UTC().Format("20060102-150405.000000") + "-" + rand.Text()[:8],
		layout:  newLayout(target.PartitionBy, existing, cmp.Or(target.Zone, temporal.UTC)),
		created: map[string]int{}, open: map[*stagedFile]bool{},
	}
	s.layout.urlSafe = target.URLSafeFolders
	if IsURL(target.Path) {
		if s.store, err = newStoreFolder(ctx, target); err != nil {
			return nil, err
		}
		s.stage = s.store.spool
	} else {
		if s.stage, err = newStage(cmp.Or(target.StageDir, target.Path), target.Within, inside); err != nil {
			return nil, err
		}
		if len(target.PartitionBy) > 0 && s.stage.ignoresCase() {
			s.layout.caseless = target.Path
		}
	}
	if err := s.stage.root.Mkdir(s.stage.data, 0o777); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Create implements that method of table.Transaction.
func (s *Staging) Create(values []*columnar.Vector, extension string) (table.Output, error) {
	s.mu.Lock()
	partition := s.layout.partitionOf(values)
	name := s.name
	if earlier := s.created[partition.Name]; earlier > 0 {
		name += "_" + strconv.Itoa(earlier)
	}
	s.created[partition.Name]++
	name = path.Join(partition.Name, name+extension)
	f := &stagedFile{staging: s, file: table.DataFile{Path: s.prefix + name, Partition: partition}, output: s.outputOf(name)}
	s.open[f] = true
	s.mu.Unlock()

	if f.to = &f.output; s.store != nil {
		f.to = &pieces{upload: s.store.upload, name: name, out: &f.output}
	}
	return f, s.stage.root.MkdirAll(filepath.Dir(f.path), 0o777)
}

func (s *Staging) outputOf(name string) output {
	return output{root: s.stage.root, path: filepath.Join(s.stage.data, name)}
}

type stagedFile struct {
	staging *Staging
	file    table.DataFile
	output
	to stdio.Writer
}

func (f *stagedFile) Write(p []byte) (int, error) {
	n, err := f.to.Write(p)
	f.file.Size += int64(n)
	return n, err
}

func (f *stagedFile) Finish() (table.DataFile, error) {
	f.staging.mu.Lock()
	delete(f.staging.open, f)
	f.staging.mu.Unlock()
	var err error
	if f.file.Size == 0 {
		err = f.open()
	}
	f.file.ModTime = time.Now()
	return f.file, errors.Join(err, f.Pause())
}

// names returns the paths of files below the target.
func (s *Staging) names(files []table.DataFile) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimPrefix(file.Path, s.prefix)
	}
	return names
}

// LocalPath returns where a file waits, for a table that moves its files into place itself.
func (s *Staging) LocalPath(file table.DataFile) string {
	out := s.outputOf(strings.TrimPrefix(file.Path, s.prefix))
	return out.fullPath()
}

// Sync waits until finished files would outlast a power cut.
func (s *Staging) Sync(files []table.DataFile) error {
	if s.store != nil {
		return nil
	}
	names := s.names(files)
	return inParallel(s.ctx, len(names), overlappedWaits, func(i int) error {
		out := s.outputOf(names[i])
		return out.sync()
	})
}

// PutInPlace syncs finished files and makes them visible one by one, for a table whose log says which files count.
func (s *Staging) PutInPlace(files []table.DataFile) error {
	if err := s.Sync(files); err != nil {
		return err
	}
	return s.destination().putInPlace(s.names(files))
}

func (s *Staging) destination() destination {
	if s.store != nil {
		return s.store
	}
	return &localFolder{ctx: s.ctx, stage: s.stage}
}

// Close discards the files that are not in place.
func (s *Staging) Close() (err error) {
	for f := range s.open {
		err = errors.Join(err, f.Pause())
	}
	if s.store != nil {
		return errors.Join(err, s.store.close())
	}
	return errors.Join(err, s.stage.remove())
}

// Sweep removes what killed writes have left in a StageDir.
func Sweep(stageDir string) {
	if root, err := os.OpenRoot(stageDir); err == nil {
		(&stage{root: root, target: "."}).sweep(hiddenFolder)
		_ = root.Close()
	}
}

package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// A snapshot is a table at one version. Its files' statistics are many times as large as the rest, so each filter reads them anew.
type snapshot struct {
	*deltaTable
	segment
	version  int64
	protocol *protocol
	metadata *metadata
	schema   *table.Schema
	root     *sparkjson.Type
	apps     map[string]*appVersion
	// sidecars have more of the checkpoint's actions.
	sidecars []table.DataFile
	// decided has the last word of the commits on each file that they mention.
	decided map[fileKey]actionPlace

	mu         sync.Mutex // guards the rest
	loaded     bool
	files      []table.DataFile
	partitions []table.Partition
}

// A fileKey is what the log tells files apart by: a file with another deletion vector is another.
type fileKey struct{ path, deletionVector string }

// An actionPlace is where an add is in a segment's commits. That of a remove has no line.
type actionPlace struct{ commit, line int }

func (t *deltaTable) Snapshot(ctx context.Context, at table.At) (table.Snapshot, error) {
	s, err := t.snapshot(ctx, at)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (t *deltaTable) snapshot(ctx context.Context, at table.At) (*snapshot, error) {
	l, err := t.listLog(ctx)
	if err != nil {
		return nil, err
	}
	version, err := l.versionAt(ctx, at)
	if err != nil {
		return nil, err
	}
	s := &snapshot{deltaTable: t, version: version, apps: map[string]*appVersion{}, decided: map[fileKey]actionPlace{}}
	if s.segment, err = l.segmentAt(version); err != nil {
		return nil, err
	}
	header, err := s.replay(ctx)
	if err != nil {
		return nil, err
	}
	if header.Protocol == nil || header.MetaData == nil {
		return nil, damaged(t.logPath(""), errors.New("it lacks the table's protocol or its metadata"))
	}
	if err := header.Protocol.check(t.location); err != nil {
		return nil, err
	}
	s.protocol, s.metadata = header.Protocol, header.MetaData
	if s.schema, s.root, err = header.MetaData.schema(header.Protocol); err != nil {
		return nil, damaged(t.logPath(""), err)
	}
	return s, nil
}

// replay returns the latest protocol and metadata. It also finds the sidecars, and what the commits decide.
func (s *snapshot) replay(ctx context.Context) (latest headerAction, _ error) {
	note := func(action *headerAction) {
		latest.Protocol, latest.MetaData = cmp.Or(action.Protocol, latest.Protocol), cmp.Or(action.MetaData, latest.MetaData)
		if action.Txn != nil {
			s.apps[action.Txn.AppID] = action.Txn
		}
	}
	for _, part := range s.checkpoint {
		err := eachAction(ctx, s.deltaTable, part, func(_ int, action *headerAction) error {
			if note(action); action.Sidecar == nil {
				return nil
			}
			path, err := resolve(s.logPath("_sidecars"), action.Sidecar.Path)
			s.sidecars = append(s.sidecars, table.DataFile{Path: path, Size: action.Sidecar.SizeInBytes})
			return err
		})
		if err != nil {
			return latest, err
		}
	}
	for i, commit := range s.commits {
		err := eachAction(ctx, s.deltaTable, commit, func(line int, action *commitAction) error {
			note(&headerAction{Protocol: action.Protocol, MetaData: action.MetaData, Txn: action.Txn})
			return s.decide(action, actionPlace{i, line})
		})
		if err != nil {
			return latest, err
		}
	}
	return latest, nil
}

func (s *snapshot) keyOf(uri string, vector *deletionVector) (fileKey, error) {
	if uri == "" {
		return fileKey{}, errors.New("an action names no file")
	}
	path, err := resolve(s.location, uri)
	return fileKey{path, vector.id()}, err
}

func (s *snapshot) decide(action *commitAction, place actionPlace) error {
	switch {
	case action.Add != nil:
		key, err := s.keyOf(action.Add.Path, action.Add.DeletionVector)
		s.decided[key] = place
		return err
	case action.Remove != nil:
		key, err := s.keyOf(action.Remove.Path, action.Remove.DeletionVector)
		if earlier, known := s.decided[key]; !known || earlier.commit < place.commit { // Within a commit, an add wins.
			s.decided[key] = actionPlace{commit: place.commit}
		}
		return err
	}
	return nil
}

// eachLive calls visit with the action and the path of each of the table's files, oldest first.
func (s *snapshot) eachLive(ctx context.Context, visit func(add *addFile, path string) error) error {
	checkpoint := slices.Concat(s.checkpoint, s.sidecars)
	for i, file := range slices.Concat(checkpoint, s.commits) {
		commit := i - len(checkpoint)
		err := eachAction(ctx, s.deltaTable, file, func(line int, action *addAction) error {
			if action.Add == nil {
				return nil
			}
			key, err := s.keyOf(action.Add.Path, action.Add.DeletionVector)
			if last, mentioned := s.decided[key]; err != nil || mentioned && last != (actionPlace{commit, line}) {
				return err
			}
			return visit(action.Add, key.path)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// matching returns the files in which, by the log, a row may meet the predicates. It keeps nothing of the others.
func (s *snapshot) matching(ctx context.Context, predicates []io.Predicate) (files []table.DataFile, _ []table.Partition, _ error) {
	partitions, seen := newPartitionTable(s.schema, s.access.Zone(nil)), map[string]bool{}
	err := s.eachLive(ctx, func(add *addFile, path string) error {
		partition, err := partitions.of(add.PartitionValues)
		if err != nil || !partition.MayMatch(s.schema, predicates) {
			return err
		}
		if len(predicates) > 0 {
			if bounded := described(add.Stats, s.schema); !bounded.MayMatch(s.schema, predicates) {
				return nil
			}
		}
		if seen[path] {
			return fmt.Errorf("it has the file %s twice", path)
		}
		seen[path] = true
		file := table.DataFile{Path: path, Size: add.Size, ModTime: time.UnixMilli(add.ModificationTime), Partition: partition}
		if vector := add.DeletionVector; vector != nil {
			file.DeletedRows = func(ctx context.Context) (table.RowSet, error) { return vector.load(ctx, s.deltaTable) }
		}
		files = append(files, file)
		return nil
	})
	return files, partitions.all, err
}

// all returns every file and partition, which it reads once.
func (s *snapshot) all(ctx context.Context) (_ []table.DataFile, _ []table.Partition, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.loaded {
		s.files, s.partitions, err = s.matching(ctx, nil)
		s.loaded = err == nil
	}
	return s.files, s.partitions, err
}

func (s *snapshot) Schema() *table.Schema { return s.schema }
func (s *snapshot) FS() fs.FS             { return nil }
func (s *snapshot) Close() error          { return nil }

func (s *snapshot) Partitions(ctx context.Context) ([]table.Partition, error) {
	_, partitions, err := s.all(ctx)
	return partitions, err
}

func (s *snapshot) Files(ctx context.Context, predicates []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		var files []table.DataFile
		var err error
		if len(predicates) == 0 {
			files, _, err = s.all(ctx)
		} else {
			files, _, err = s.matching(ctx, predicates)
		}
		if err != nil {
			yield(table.DataFile{}, err)
			return
		}
		for _, file := range files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

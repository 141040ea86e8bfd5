package engine

import (
	"context"
	"math/bits"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// A changeSink takes the rows of an analyzer.RowChanges. It notes which of the table's rows go, and writes the new ones.
type changeSink struct {
	dataSink
	changes          *analyzer.RowChanges
	needsSingleMatch bool

	mu       sync.Mutex // guards the rest
	files    map[string]*changedFile
	counts   rowCounts
	bytes    int64 // of the files' row sets
	reserved memory.Pinned
}

// A changedFile has the rows of a file that the source has matched, and those that go.
type changedFile struct{ matched, removed rowSet }

func newChangeSink(w *tableWrite, changes *analyzer.RowChanges) *changeSink {
	return &changeSink{dataSink: dataSink{write: w}, changes: changes, needsSingleMatch: changes.NeedsSingleMatch(), files: map[string]*changedFile{}}
}

func (s *changeSink) Begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	s.reserved = memory.Pin(ctx)
	_, err := s.dataSink.Begin(ctx, schema)
	return s, err
}

func (s *changeSink) NewEncoder() io.Encoder { return changeEncoder{s.dataSink.NewEncoder(), s} }

type changeEncoder struct {
	io.Encoder
	sink *changeSink
}

func (e changeEncoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	written, err := e.sink.note(a, batch)
	if err != nil || len(written) == 0 {
		return err
	}
	rows := &columnar.Batch{Columns: batch.Columns[analyzer.ChangeColumns:], Len: batch.Len, Selection: batch.Selection}
	if len(written) < rows.Len {
		rows = rows.Select(a, written)
	}
	return e.Encoder.Append(a, rows)
}

// note records a batch of changes, and returns the places of those that have a new row.
func (s *changeSink) note(a *columnar.Arena, batch *columnar.Batch) (written []int32, _ error) {
	paths := batch.Column(a, analyzer.ChangedFile)
	indexes := batch.Column(a, analyzer.ChangedRow).Int64s(a)
	clauses := batch.Column(a, analyzer.ChangeClause)
	written = columnar.Alloc[int32](a, batch.Len)[:0]
	s.mu.Lock()
	defer s.mu.Unlock()
	var file *changedFile
	for row, path := 0, ""; row < batch.Len; row++ {
		inTable := !paths.IsNull(row)
		if inTable && (file == nil || paths.Text(row) != path) {
			path = paths.Text(row)
			file = s.fileAt(path)
		}
		if inTable && s.needsSingleMatch && !file.matched.add(indexes[row], &s.bytes) {
			return nil, sqlerr.New("MERGE_CARDINALITY_VIOLATION", "Several rows of the source match one row of `%v`, so it is not clear which should "+
				"change it. Keep one source row for each key.", s.write.table)
		}
		if clauses.IsNull(row) || inTable && !file.removed.add(indexes[row], &s.bytes) {
			continue
		}
		action := s.changes.Clauses[clauses.Int64(row)].Action
		s.counts[action]++
		if action != statement.DeleteRow {
			written = append(written, int32(row))
		}
	}
	return written, s.reserved.Resize(s.bytes)
}

func (s *changeSink) fileAt(path string) *changedFile {
	file := s.files[path]
	if file == nil {
		file = &changedFile{}
		s.files[strings.Clone(path)] = file
	}
	return file
}

// touchedFiles returns the files that lose rows, with those rows deleted. They all meet the predicates.
func (s *changeSink) touchedFiles(predicates []io.Predicate) (touched []table.DataFile, _ error) {
	if s.counts[statement.UpdateRow]+s.counts[statement.DeleteRow] == 0 {
		return nil, nil
	}
	for file, err := range s.write.snapshot.Files(s.write.ctx, predicates) {
		if err != nil {
			return nil, err
		}
		changed := s.files[file.Path]
		if changed == nil || len(changed.removed.words) == 0 {
			continue
		}
		s.write.change.Removed = append(s.write.change.Removed, file)
		touched = append(touched, withDeleted(file, changed.removed.ranked()))
	}
	return touched, nil
}

// withDeleted returns a file with more of its rows deleted.
func withDeleted(file table.DataFile, rows table.RowSet) table.DataFile {
	earlier := file.DeletedRows
	file.DeletedRows = func(ctx context.Context) (table.RowSet, error) {
		if earlier == nil {
			return rows, nil
		}
		before, err := earlier(ctx)
		return disjointRows{before, rows}, err
	}
	return file
}

// disjointRows is the union of two sets that share no row.
type disjointRows struct{ a, b table.RowSet }

func (d disjointRows) Contains(row uint64) bool { return d.a.Contains(row) || d.b.Contains(row) }
func (d disjointRows) Rank(row uint64) uint64   { return d.a.Rank(row) + d.b.Rank(row) }

// A rowSet is a bitmap of a file's rows. Once it is ranked, it is a table.RowSet.
type rowSet struct {
	words []uint64
	// before has the number of rows that precede each block of words.
	before []uint64
}

const wordsPerBlock = 16

// add reports whether the row is new, and counts the memory that it takes.
func (s *rowSet) add(row int64, bytes *int64) bool {
	word, bit := int(row/64), uint64(1)<<(row%64)
	if word >= len(s.words) {
		*bytes -= 8 * int64(cap(s.words))
		s.words = append(s.words, make([]uint64, word+1-len(s.words))...)
		*bytes += 8 * int64(cap(s.words))
	}
	isNew := s.words[word]&bit == 0
	s.words[word] |= bit
	return isNew
}

func (s *rowSet) ranked() *rowSet {
	count := uint64(0)
	for i, word := range s.words {
		if i%wordsPerBlock == 0 {
			s.before = append(s.before, count)
		}
		count += uint64(bits.OnesCount64(word))
	}
	return s
}

func (s *rowSet) Contains(row uint64) bool {
	return row/64 < uint64(len(s.words)) && s.words[row/64]>>(row%64)&1 != 0
}

func (s *rowSet) Rank(row uint64) uint64 {
	row = min(row, 64*uint64(len(s.words))-1)
	last := row / 64
	count := s.before[last/wordsPerBlock]
	for _, word := range s.words[last-last%wordsPerBlock : last] {
		count += uint64(bits.OnesCount64(word))
	}
	return count + uint64(bits.OnesCount64(s.words[last]<<(63-row%64)))
}

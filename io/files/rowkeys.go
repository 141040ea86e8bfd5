package files

import (
	"context"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// An io.RowKey is a number for the row's file, and then rowIndexBits of its index there.
const rowIndexBits = 40

// FetchesRows implements io.Fetchable.
func (t *Table) FetchesRows() bool { return FetchesRows(t.format) }

// FetchesRows reports whether a format is Fetchable.
func FetchesRows(format Format) bool {
	fetchable, ok := format.(io.Fetchable)
	return ok && fetchable.FetchesRows()
}

// fileNumbers numbers a snapshot's files as scans meet them, so that no scan needs to list them all.
type fileNumbers struct {
	mu      sync.Mutex
	byPath  map[string]int
	entries []*entry
}

func (n *fileNumbers) numberOf(e *entry) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	number, known := n.byPath[e.Path]
	if !known {
		if n.byPath == nil {
			n.byPath = map[string]int{}
		}
		number = len(n.entries)
		n.byPath[e.Path] = number
		n.entries = append(n.entries, e)
	}
	return number
}

func (n *fileNumbers) numbered() []*entry {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.entries
}

// entriesFor returns the files that may have rows for a request.
func (t *Table) entriesFor(ctx context.Context, request io.Request) ([]numberedEntry, error) {
	if entries, isFetch := t.fetchedEntries(request); isFetch {
		return entries, nil
	}
	entries, err := t.matching(ctx, t.OwnPredicates(request), request.Numbered)
	if !slices.Contains(request.Positions, io.RowKey.Position(t.fields)) {
		return entries, err
	}
	for i, e := range entries {
		number := e.ordinal // A list of paths may name a file twice.
		if t.snapshot != nil {
			number = t.fileNumbers.numberOf(e.entry)
		}
		entries[i].firstKey = int64(number) << rowIndexBits
	}
	return entries, err
}

// fetchedEntries returns the files of the rows that a request lists by their keys, and false if it lists none.
func (t *Table) fetchedEntries(request io.Request) (entries []numberedEntry, isFetch bool) {
	predicates := request.Predicates()
	at := slices.IndexFunc(predicates, func(p io.Predicate) bool {
		return p.Op == io.In && request.Positions[p.Column] == io.RowKey.Position(t.fields)
	})
	if at < 0 || request.Numbered {
		return nil, false
	}
	known := t.entries
	if t.snapshot != nil {
		known = t.fileNumbers.numbered()
	}
	for _, key := range columnar.Values[int64](predicates[at].Values) {
		number := int(key >> rowIndexBits)
		if number < 0 || number >= len(known) {
			continue
		}
		firstKey := int64(number) << rowIndexBits
		if len(entries) == 0 || entries[len(entries)-1].firstKey != firstKey {
			entries = append(entries, numberedEntry{entry: known[number], firstKey: firstKey})
		}
		last := &entries[len(entries)-1]
		last.rows = append(last.rows, key-firstKey)
	}
	return entries, true
}

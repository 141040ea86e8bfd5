package files

import (
	"context"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
)

// keptPartBytes bounds the memory of the parts that a table keeps. Reading a footer again costs little next to
// scanning its file, so the bound matters only for thousands of small files.
const keptPartBytes = 16 << 20

// A partCache has the parts of the files that were inspected first. It is safe for concurrent use.
type partCache struct {
	mu    sync.Mutex
	parts map[string]Part // by path
	bytes int64
}

func (c *partCache) get(path string) Part {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.parts[path]
}

// offer keeps a part if there is room, or if it must be kept.
func (c *partCache) offer(path string, part Part, must bool) {
	const usualSize = 2 << 10
	size := int64(usualSize)
	if sized, ok := part.(Sized); ok {
		size = sized.Size()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.parts == nil {
		c.parts = map[string]Part{}
	}
	if must || c.bytes < keptPartBytes {
		c.parts[path] = part
		c.bytes += size
	}
}

// partOf returns what the format knows about an open file.
func (t *Table) partOf(ctx context.Context, e *entry, file File) (Part, error) {
	if part := t.parts.get(e.Path); part != nil {
		return part, nil
	}
	part, err := t.format.Inspect(ctx, file, t.given, 1)
	if err == nil {
		t.parts.offer(e.Path, part, false)
	}
	return part, err
}

// mergeSchemas takes the table's content from all its files.
func (t *Table) mergeSchemas(ctx context.Context, threads int) error {
	const filesPerRound = 256 // bounds the schemas that wait to be merged
	merger := schemaMerger{conflicts: map[int]error{}}
	for entries := range slices.Chunk(t.entries, filesPerRound) {
		schemas := make([]columnar.Schema, len(entries))
		err := t.inspectAll(ctx, entries, atOnce(entries[0], threads), threads, func(i int, part Part) {
			schemas[i] = part.Schema()
			t.parts.offer(entries[i].Path, part, false)
		})
		if err != nil {
			return err
		}
		for i, schema := range schemas {
			merger.add(entries[i].Path, schema)
		}
	}
	t.content, t.conflicts = merger.merged, merger.conflicts
	return nil
}

// inspectText keeps every part, since making one again may mean reading its whole file.
func (t *Table) inspectText(ctx context.Context, format Untyped, threads int) error {
	parts := make([]Part, len(t.entries))
	err := t.inspectAll(ctx, t.entries, threads, threads, func(i int, part Part) {
		parts[i] = part
		t.parts.offer(t.entries[i].Path, part, true)
	})
	if err == nil && t.given == nil {
		t.content, err = format.Merge(parts)
	}
	return err
}

func (t *Table) inspectAll(ctx context.Context, entries []*entry, atOnce, threads int, found func(i int, part Part)) error {
	const bytesPerThread = 16 << 20
	return inParallel(ctx, len(entries), atOnce, func(i int) error {
		return t.use(ctx, entries[i], func(file File) error {
			own := max(threads/len(t.entries), min(threads, int(file.Size/bytesPerThread)), 1)
			part, err := t.inspect(ctx, entries[i], file, own)
			if err == nil {
				found(i, part)
			}
			return err
		})
	})
}

package files

import (
	"container/list"
	"context"
	"io/fs"
	"sync"
	"time"
)

// Reusable is a Part that can serve later tables too, for as long as its file is unchanged.
type Reusable interface {
	Sized
	// Copy returns a part that Merge can change without changing this one.
	Copy() Part
}

// keptInferenceBytes bounds Inferences. It holds some thousands of ordinary files.
const keptInferenceBytes = 8 << 20

// Inferences remember what was found in the files whose schemas were last inferred, so that a later query need not read
// a whole text or a footer again. They are safe for concurrent use, and the zero value is empty.
type Inferences struct {
	mu     sync.Mutex
	byKey  map[inferenceKey]*list.Element
	recent list.List // of inference, the latest first
	bytes  int64
}

type inferenceKey struct{ reading, path, content string }

type inference struct {
	key  inferenceKey
	part Reusable
	size int64
}

func (m *Inferences) recall(key inferenceKey) Part {
	m.mu.Lock()
	defer m.mu.Unlock()
	element := m.byKey[key]
	if element == nil {
		return nil
	}
	m.recent.MoveToFront(element)
	return element.Value.(inference).part.Copy()
}

func (m *Inferences) remember(key inferenceKey, part Reusable) {
	const overhead = 1 << 10
	size := part.Size() + int64(len(key.reading)+len(key.path)) + overhead
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byKey[key] != nil || size > keptInferenceBytes {
		return
	}
	if m.byKey == nil {
		m.byKey = map[inferenceKey]*list.Element{}
	}
	m.byKey[key] = m.recent.PushFront(inference{key, part.Copy().(Reusable), size})
	m.bytes += size
	for m.bytes > keptInferenceBytes {
		oldest := m.recent.Remove(m.recent.Back()).(inference)
		delete(m.byKey, oldest.key)
		m.bytes -= oldest.size
	}
}

// inspect returns the part of an open file, from an earlier inference if there was one.
func (t *Table) inspect(ctx context.Context, e *entry, file File, threads int) (Part, error) {
	key := inferenceKey{reading: t.reading, path: e.Path}
	if t.inferences != nil {
		key.content = t.contentID(e)
	}
	if key.content == "" {
		return t.format.Inspect(ctx, file, t.given, threads)
	}
	if part := t.inferences.recall(key); part != nil {
		return part, nil
	}
	part, err := t.format.Inspect(ctx, file, t.given, threads)
	if reusable, ok := part.(Reusable); ok && err == nil {
		t.inferences.remember(key, reusable)
	}
	return part, err
}

// contentID returns a text that no other content at a file's path has had or will have, or "" if there is no such text. A local
// file's size and time of modification will not do, since copying and unpacking set that time.
func (t *Table) contentID(e *entry) string {
	switch {
	case e.stream != nil:
		return ""
	case IsURL(e.Path):
		return e.Version
	}
	info, err := fs.Stat(t.fsys, e.Path)
	if err != nil || versionOf(info) != e.Version {
		return ""
	}
	id, changed := identify(info)
	if !isSettled(changed, time.Now()) {
		return ""
	}
	return id + " " + changed.UTC().Format(time.RFC3339Nano)
}

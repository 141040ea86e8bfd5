package decode

import (
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

// SharedPages serves the workers that read parts of one row group. Some writers put
// a whole chunk in one page, which each worker would otherwise decompress for itself.
// A worker that has to wait for such a page decompresses another meanwhile.
type SharedPages struct {
	file  File
	pages []*sharedPage
}

type sharedPage struct {
	chunk *meta.Chunk
	mu    sync.Mutex // held while loading
	tried bool
	// data stays nil if the chunk has several pages or a fault, which its readers then meet themselves.
	data []byte
}

// NewSharedPages shares the pages of the given chunks.
func NewSharedPages(file File, chunks []*meta.Chunk) *SharedPages {
	s := &SharedPages{file: file}
	for _, chunk := range chunks {
		s.pages = append(s.pages, &sharedPage{chunk: chunk})
	}
	return s
}

// get returns the decompressed body of a chunk's only data page, or nil. It adds what it loads to *size.
func (s *SharedPages) get(chunk *meta.Chunk, size *int64) []byte {
	wanted := s.pages[slices.IndexFunc(s.pages, func(p *sharedPage) bool { return p.chunk == chunk })]
	for others := s.pages; !wanted.mu.TryLock(); others = others[:len(others)-1] {
		if len(others) == 0 {
			wanted.mu.Lock()
			break
		}
		if other := others[len(others)-1]; other.mu.TryLock() {
			other.loadAndUnlock(s.file, size)
		}
	}
	return wanted.loadAndUnlock(s.file, size)
}

func (p *sharedPage) loadAndUnlock(file File, size *int64) []byte {
	defer p.mu.Unlock()
	if p.tried {
		return p.data
	}
	p.tried = true
	var walk pages
	walk.open(file, p.chunk)
	defer func() { memory.Free(walk.ahead) }()
	err := walk.advance()
	if err == nil && walk.header.Type == format.DictionaryPage {
		err = walk.advance()
	}
	if err != nil || !walk.isData() || int64(walk.header.Values) != p.chunk.Values {
		return nil
	}
	if data := padded(walk.header.Uncompressed); walk.readBody(data) == nil {
		p.data, *size = data, *size+int64(cap(data))
	}
	return p.data
}

// Release frees the pages, once no column reads the row group any more.
func (s *SharedPages) Release() {
	for _, p := range s.pages {
		memory.Free(p.data)
		p.data = nil
	}
}

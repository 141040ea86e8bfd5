package parquet

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/decode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

// Row groups that no reader has claimed yet are fetched up to these limits.
const (
	mostGroupsAhead = 8
	mostBytesAhead  = 8 << 20
)

// A prefetcher fetches the wanted columns of a remote file's row groups, each of
// which is one morsel, before they are read.
type prefetcher struct {
	remote files.Remote
	// ahead has the windows of the next morsels, or nil where fetching may be in vain.
	ahead []files.Window
}

// newPrefetcher returns nil for a local file.
func (s *scan) newPrefetcher(file files.File) *prefetcher {
	remote, ok := file.ReaderAt.(files.Remote)
	if !ok {
		return nil
	}
	return &prefetcher{remote: remote}
}

func (s *scan) fetch(group *meta.RowGroup) files.Window {
	var extents []files.Extent
	for _, chunk := range s.wantedChunks(group) {
		extents = append(extents, files.Extent(chunk.Pages))
	}
	return s.prefetcher.remote.Prefetch(extents)
}

// claimWindow returns the next morsel's window, if it has one, and starts later
// ones. It looks further as the scan goes on, so that a short one wastes little.
func (s *scan) claimWindow() (window files.Window) {
	p := s.prefetcher
	if len(p.ahead) > 0 {
		window, p.ahead = p.ahead[0], p.ahead[1:]
	}
	a := columnar.BorrowArena()
	defer a.Return()
	later := s.morsels[s.next+1:]
	for len(p.ahead) < min(len(later), s.next, mostGroupsAhead) && sizeOf(p.ahead...) < mostBytesAhead {
		var next files.Window
		if group := later[len(p.ahead)].group; s.isSurelyRead(a, group) {
			next = s.fetch(group)
		}
		p.ahead = append(p.ahead, next)
	}
	return window
}

// isSurelyRead reports whether neither statistics nor a Bloom filter can rule out a row group.
func (s *scan) isSurelyRead(a *columnar.Arena, group *meta.RowGroup) bool {
	for _, p := range s.leafPredicates() {
		node := s.root.Children[s.request.Positions[p.Column]]
		if chunk := &group.Chunks[node.Leaf.Index]; asksBloom(p, chunk) || !p.MayMatch(node.Zone(a, &chunk.Statistics, group.Rows)) {
			return false
		}
	}
	return true
}

// content returns what the reader's morsel is read from.
func (r *reader) content() decode.File {
	if r.prefetcher == nil {
		return r.file
	}
	if r.window == nil {
		r.window = r.fetch(r.morsel.group)
	}
	return decode.File{ReaderAt: r.window, Size: r.file.Size}
}

func sizeOf(windows ...files.Window) (size int64) {
	for _, window := range windows {
		if window != nil {
			size += window.Size()
		}
	}
	return size
}

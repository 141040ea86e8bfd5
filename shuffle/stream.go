package shuffle

import (
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/sqlerr"
)

// A stream yields the blocks of a section in order, from memory or from disk. While it decodes one
// window of a file, it fetches the next.
type stream struct {
	shuffle    *Shuffle
	pieces     []*piece // not yet yielded or fetched
	windowSize int64
	current    *window
	frames     []byte // what is left of current
	ahead      *window

	chunk   []block
	pinned  []*piece
	decoded []block
	held    *memory.Reservation // the windows and the decoded blocks; nil until the disk is needed
}

// A window is the frames of consecutive pieces.
type window struct {
	frames []byte
	err    error
	ready  chan struct{}
}

// fetchBytes returns the size of a reader's windows, of which it has two.
func (s *Shuffle) fetchBytes() int64 {
	share := s.account.Scope().Capacity() / int64(256*config.Threads.Get(s.settings))
	return min(config.MaxSizeInFlight.Get(s.settings)/2, share, spillBytes)
}

func (s Section) stream(windowSize int64) *stream {
	return &stream{shuffle: s.shuffle, pieces: s.pieces, windowSize: windowSize}
}

// next returns a block that is valid until recycle, or one of no rows at the end.
func (s *stream) next() (block, error) {
	scope := s.shuffle.account.Scope()
	if err := scope.Context().Err(); err != nil {
		return block{}, err
	}
	scope.Pace()
	for len(s.frames) == 0 {
		if s.ahead == nil {
			if len(s.pieces) == 0 {
				return block{}, nil
			}
			p := s.pieces[0]
			if b, ok := p.pin(); ok {
				s.pieces, s.pinned = s.pieces[1:], append(s.pinned, p)
				return b, nil
			}
			s.fetch()
		}
		if err := s.advance(); err != nil {
			return block{}, err
		}
	}
	b, rest, err := s.shuffle.decodeFrame(s.frames)
	if err != nil {
		return block{}, err
	}
	s.frames, s.decoded = rest, append(s.decoded, b)
	return b, s.held.Grow(b.size())
}

// advance waits for the window ahead, and starts on the one after it.
func (s *stream) advance() error {
	s.current.free()
	s.current, s.ahead = s.ahead, nil
	<-s.current.ready
	if s.current.err != nil {
		return s.current.err
	}
	s.frames = s.current.frames
	s.fetch()
	if s.held != nil {
		return nil
	}
	s.held = s.shuffle.account.Reserve(nil)
	return s.held.Grow(2 * s.windowSize)
}

// fetch starts reading a window of the next pieces, if they are on disk.
func (s *stream) fetch() {
	type read struct {
		file *dataFile
		extent
	}
	var reads []read
	var size int64
	for ; len(s.pieces) > 0; s.pieces = s.pieces[1:] {
		at, onDisk := s.pieces[0].location()
		if !onDisk || size > 0 && size+at.size() > s.windowSize {
			break
		}
		if at.size() == 0 {
			panic("shuffle: read of a released section")
		}
		size += at.size()
		if file, last := s.pieces[0].task.file, len(reads)-1; last >= 0 && reads[last].file == file && reads[last].end == at.start {
			reads[last].end = at.end
		} else {
			reads = append(reads, read{file, at})
		}
	}
	if len(reads) == 0 {
		return
	}
	w := &window{frames: memory.Alloc[byte](int(max(size, s.windowSize)))[:0], ready: make(chan struct{})}
	s.ahead = w
	s.shuffle.fetches.Go(func() {
		defer close(w.ready)
		defer sqlerr.Recover(&w.err)
		for i := 0; i < len(reads) && w.err == nil; i++ {
			w.frames, w.err = reads[i].file.read(w.frames, reads[i].extent)
		}
	})
}

func (w *window) free() {
	if w != nil {
		<-w.ready
		memory.Free(w.frames)
	}
}

// recycle invalidates the blocks yielded so far.
func (s *stream) recycle() {
	for _, p := range s.pinned {
		p.unpin()
	}
	for i := range s.decoded {
		s.held.Shrink(s.decoded[i].size())
		s.decoded[i].free()
	}
	s.pinned, s.decoded = s.pinned[:0], s.decoded[:0]
}

func (s *stream) close() {
	s.recycle()
	s.current.free()
	s.ahead.free()
	if s.held != nil {
		s.held.Release()
	}
	*s = stream{shuffle: s.shuffle}
}

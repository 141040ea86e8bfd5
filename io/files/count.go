package files

import (
	stdio "io"

	"github.com/glintdf/glint/internal/readcount"
)

// counted returns a file's content with its reads added to a counter, which may be nil.
func counted(content stdio.ReaderAt, counter *readcount.Counter) stdio.ReaderAt {
	if counter == nil {
		return content
	}
	if remote, ok := content.(Remote); ok {
		return countedRemote{remote, counter}
	}
	return countedReader{content, counter}
}

type countedReader struct {
	content stdio.ReaderAt
	counter *readcount.Counter
}

func (r countedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.content.ReadAt(p, offset)
	r.counter.Add(n)
	return n, err
}

type countedRemote struct {
	Remote
	counter *readcount.Counter
}

func (r countedRemote) ReadAt(p []byte, offset int64) (int, error) {
	return countedReader{r.Remote, r.counter}.ReadAt(p, offset)
}

func (r countedRemote) Prefetch(extents []Extent) Window {
	return countedWindow{r.Remote.Prefetch(extents), r.counter}
}

type countedWindow struct {
	Window
	counter *readcount.Counter
}

func (w countedWindow) ReadAt(p []byte, offset int64) (int, error) {
	return countedReader{w.Window, w.counter}.ReadAt(p, offset)
}

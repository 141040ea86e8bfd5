package objectstore

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/io/files"
)

func TestWindowsGiveTheObjectsBytesInBoundedMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	content := make([]byte, 5000)
	for i := range content {
		content[i] = byte(r.Uint32())
	}
	get := func(_ context.Context, extent files.Extent) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(content[extent.Offset:][:extent.Size])), nil
	}
	remote := Ranges{Size: int64(len(content)), Get: get, Attempts: 1}.Open(t.Context())
	defer remote.Close()
	window := remote.Prefetch([]files.Extent{{Offset: 10, Size: 900}})
	held := remote.Held()
	if window.Release(); held != 900 || remote.Held() != 0 {
		t.Errorf("held %d bytes, and then %d", held, remote.Held())
	}
	for range 30 {
		extents := make([]files.Extent, r.IntN(6))
		for i := range extents {
			extents[i] = files.Extent{Offset: r.Int64N(5200) - 100, Size: r.Int64N(2000) - 100}
		}
		w := remote.(*object).newWindow(extents, shape{blockSize: 200 + r.Int64N(300), ahead: 2, kept: 4})
		for range 8 {
			from, p := r.IntN(5100), make([]byte, 1+r.IntN(1200))
			want := content[min(from, len(content)):min(from+len(p), len(content))]
			if n, err := w.ReadAt(p, int64(from)); !bytes.Equal(p[:n], want) || (err == nil) != (n == len(p)) {
				t.Fatalf("%d bytes at %d of %v: got %d and %v", len(p), from, extents, n, err)
			}
			if slices.ContainsFunc(w.runs, func(r run) bool { return len(r.held) > w.kept }) {
				t.Fatal("a run holds too many blocks")
			}
		}
	}
}

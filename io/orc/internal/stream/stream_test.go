package stream

import (
	"bytes"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/glintdf/glint/io/files"
)

func chunkOf(content []byte, isOriginal bool) []byte {
	header := 2 * len(content)
	if isOriginal {
		header++
	}
	return append([]byte{byte(header), byte(header >> 8), byte(header >> 16)}, content...)
}

// No writer at hand has Brotli, so this test frames its chunks as the specification says.
func TestBrotliChunksUpToTheBlockSize(t *testing.T) {
	text := strings.Repeat("abc", 100)
	var compressed bytes.Buffer
	w := brotli.NewWriter(&compressed)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	stored := append(chunkOf(compressed.Bytes(), false), chunkOf([]byte("end"), true)...)
	read := func(blockSize int) ([]byte, error) {
		return ReadAll(bytes.NewReader(stored), files.Extent{Size: int64(len(stored))}, Compression{Brotli, blockSize})
	}
	if got, err := read(len(text)); err != nil || string(got) != text+"end" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read(len(text) - 1); err == nil {
		t.Error("a chunk longer than a block was read")
	}
}

func FuzzLZO(f *testing.F) {
	f.Add([]byte("\x15abcd\x2a\x0c\x00\x11\x00\x00"))
	f.Fuzz(func(t *testing.T, block []byte) {
		roomy := make([]byte, 1<<16)
		size, err := decompressLZO(roomy, block)
		if err != nil {
			return
		}
		exact := make([]byte, size)
		if _, err := decompressLZO(exact, block); err != nil || !bytes.Equal(exact, roomy[:size]) {
			t.Errorf("in %d bytes it gives %q, %v; with room, %q", size, exact, err, roomy[:size])
		}
	})
}

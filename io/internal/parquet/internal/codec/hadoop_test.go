package codec

import (
	"testing"

	"github.com/parquet-go/parquet-go/format"
)

// Hadoop cuts a write that is longer than its buffer into several pieces under one size.
func TestHadoopBlockOfSeveralPieces(t *testing.T) {
	const blocks = "\x00\x00\x00\x05" + "\x00\x00\x00\x04\x30abc" + "\x00\x00\x00\x03\x20de" +
		"\x00\x00\x00\x01" + "\x00\x00\x00\x02\x10f"
	got := make([]byte, 6)
	if err := Decompress(format.Lz4, got, []byte(blocks)); err != nil || string(got) != "abcdef" {
		t.Errorf("got %q and %v", got, err)
	}
}

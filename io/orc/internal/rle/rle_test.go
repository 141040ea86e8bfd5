package rle

import (
	"bytes"
	"encoding/hex"
	"slices"
	"testing"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

func openOn(data []byte, isVersion2 bool, sign Signedness) *Decoder[int64] {
	var d Decoder[int64]
	d.Stream.Open(bytes.NewReader(data), files.Extent{Size: int64(len(data))}, stream.Compression{})
	OpenIntegers(&d, isVersion2, sign)
	return &d
}

// The runs are the examples in ORC's specification.
func TestEachKindOfRun(t *testing.T) {
	for _, c := range []struct {
		isVersion2 bool
		encoded    string
		want       []int64
	}{
		{false, "610007", slices.Repeat([]int64{7}, 100)},
		{false, "fb020306070b", []int64{2, 3, 6, 7, 11}},
		{true, "0a2710", slices.Repeat([]int64{10000}, 5)},
		{true, "5e035ca1ab1edeadbeef", []int64{23713, 43806, 57005, 48879}},
		{true, "8e132b2107d01e00147028323c46505a646e78828c96a0aab4befce8", []int64{
			2030, 2000, 2020, 1000000, 2040, 2050, 2060, 2070, 2080, 2090, 2100, 2110, 2120, 2130, 2140, 2150, 2160, 2170, 2180, 2190,
		}},
		{true, "c609020222424246", []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
	} {
		data, err := hex.DecodeString(c.encoded)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := openOn(data, c.isVersion2, Unsigned).Peek(1000); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", c.encoded, got, err)
		}
		for size := range data {
			if _, err := openOn(data[:size], c.isVersion2, Unsigned).Read(len(c.want)); err == nil {
				t.Errorf("%s was read from %d bytes", c.encoded, size)
			}
		}
	}
}

func FuzzIntegers(f *testing.F) {
	f.Add([]byte("\x8e\x13\x2b\x21\x07\xd0\x1e\x00\x14\x70\x28\x32\x3c\x46\x50\x5a\x64\x6e\x78\x82\x8c\x96\xa0\xaa\xb4\xbe\xfc\xe8"), true)
	f.Fuzz(func(t *testing.T, data []byte, isVersion2 bool) {
		whole, err := openOn(data, isVersion2, Signed).Peek(10_000)
		if err != nil {
			return
		}
		pieces := openOn(data, isVersion2, Signed)
		for want := range slices.Chunk(whole, 7) {
			if got, err := pieces.Read(len(want)); err != nil || !slices.Equal(got, want) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}
	})
}

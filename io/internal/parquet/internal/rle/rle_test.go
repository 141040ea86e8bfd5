package rle

import (
	"math/rand/v2"
	"slices"
	"testing"

	library "github.com/parquet-go/parquet-go/encoding/rle"
)

func randomRuns(r *rand.Rand, width int) []int32 {
	var values []int32
	for range r.IntN(200) {
		length := 1
		if r.IntN(10) == 0 {
			length = r.IntN(150)
		}
		values = append(values, slices.Repeat([]int32{int32(r.Uint64N(1 << width))}, length)...)
	}
	return values
}

func TestReadBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values := randomRuns(r, 1)
		d := New(slices.Grow(Append(nil, values, 1), Padding), 1)
		for len(values) > 0 {
			n := 1 + r.IntN(len(values))
			got, want := make([]uint64, n/64+2), make([]uint64, n/64+2)
			for i, bit := range values[:n] {
				want[i/64] |= uint64(bit) << (i % 64)
			}
			if err := d.ReadBits(got, n); err != nil || !slices.Equal(got, want) {
				t.Fatalf("got %x, %v; want %x", got, err, want)
			}
			values = values[n:]
		}
	}
}

func checkPicked(t *testing.T, r *rand.Rand, d *Decoder, values []int32) error {
	var picks, want []int32
	for at := r.IntN(20); at < len(values); at += r.IntN(20) {
		picks, want = append(picks, int32(at)), append(want, values[at])
	}
	got := make([]int32, len(picks))
	err := d.ReadPicked(got, len(values), picks)
	if !slices.Equal(got, want) {
		t.Fatalf("picked %v at %v, want %v", got, picks, want)
	}
	return err
}

func TestAgreesWithParquetGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 1000 {
		width := 1 + trial%32
		values, theirs := randomRuns(r, width), library.Encoding{BitWidth: width}
		got, err := theirs.DecodeInt32(nil, Append(nil, values, width))
		if err != nil || !slices.Equal(got[:len(values)], values) {
			t.Fatalf("width %d: wrote %v, which reads as %v, %v", width, values, got, err)
		}

		data, err := theirs.EncodeInt32(nil, values)
		if err != nil {
			t.Fatal(err)
		}
		d := New(slices.Grow(data, Padding), width)
		for rest := values; len(rest) > 0; {
			part := make([]int32, 1+r.IntN(min(len(rest), 70)))
			if r.IntN(3) == 0 {
				err = d.Skip(len(part))
			} else if r.IntN(2) == 0 {
				err = checkPicked(t, r, &d, rest[:len(part)])
			} else if err = d.Read(part); !slices.Equal(part, rest[:len(part)]) {
				t.Fatalf("width %d: read %v, want %v", width, part, rest[:len(part)])
			}
			if err != nil {
				t.Fatal(err)
			}
			rest = rest[len(part):]
		}
		if d.Read(make([]int32, 8)) == nil {
			t.Fatal("read past the end")
		}
	}
}

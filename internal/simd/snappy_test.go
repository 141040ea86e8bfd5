package simd

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/snappy"
)

// randomSnappy strings together elements of every kind, length and distance.
func randomSnappy(r *rand.Rand, elements int) []byte {
	var body []byte
	size, longest := 0, []int{4, 17, 64}[r.IntN(3)]
	reaches := []int{20, 70, 300, 65535}[:1+r.IntN(4)]
	for range elements {
		length := 1 + r.IntN(longest)
		offset := 1 + r.IntN(max(1, min(size, reaches[r.IntN(len(reaches))])))
		switch kind := r.IntN(100); {
		case size == 0 || kind < 30:
			if length <= 60 {
				body = append(body, byte(length-1)<<2)
			} else {
				length += r.IntN(1500)
				body = binary.LittleEndian.AppendUint16(append(body, 61<<2), uint16(length-1))
			}
			for range length {
				body = append(body, byte(r.Uint32()))
			}
		case kind < 70 && length >= 4 && length <= 11 && offset < 2048:
			body = append(body, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		case kind < 99:
			body = binary.LittleEndian.AppendUint16(append(body, byte(length-1)<<2|2), uint16(offset))
		default:
			body = binary.LittleEndian.AppendUint32(append(body, byte(length-1)<<2|3), uint32(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), body...)
}

// snappyOfNumbers compresses a column, which gives literals and copies by turns.
func snappyOfNumbers(r *rand.Rand) []byte {
	var column []byte
	limit, step, mostRepeats := uint64(1)<<(r.IntN(40)*r.IntN(2)), r.Uint64N(3), 1+9*r.IntN(2)
	for i := range r.Uint64N(5000) {
		value := i*step + r.Uint64N(limit)
		for range 1 + r.IntN(mostRepeats) {
			column = binary.LittleEndian.AppendUint64(column, value)
		}
	}
	return snappy.Encode(nil, column)
}

func checkSnappy(t *testing.T, block []byte) {
	withAndWithoutAssembly(func() { checkSnappyOnce(t, block) })
}

// checkSnappyOnce holds the decoder equal to the library's, and inside its buffer.
func checkSnappyOnce(t *testing.T, block []byte) {
	size, err := snappy.DecodedLen(block)
	if err != nil || size > 1<<20 {
		return
	}
	const guard = 256
	space := make([]byte, size+guard)
	err = DecodeSnappy(space[:size], block)
	if !bytes.Equal(space[size:], make([]byte, guard)) {
		t.Fatal("wrote past the buffer")
	}
	want, wantErr := snappy.DecodeStrict(nil, block)
	if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(space[:size], want) {
		t.Fatalf("results differ; got error %v, want %v", err, wantErr)
	}
}

func TestDecodeSnappy(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		block := randomSnappy(r, r.IntN(4000))
		checkSnappy(t, block)
		checkSnappy(t, block[:r.IntN(len(block))])
		block[r.IntN(len(block))] = byte(r.Uint32())
		checkSnappy(t, block)
		block = snappyOfNumbers(r)
		checkSnappy(t, block)
		block[r.IntN(len(block))] = byte(r.Uint32())
		checkSnappy(t, block)
	}
}

func FuzzDecodeSnappy(f *testing.F) {
	f.Add(randomSnappy(rand.New(rand.NewPCG(1, 2)), 700))
	f.Fuzz(checkSnappy)
}

func BenchmarkDecodeSnappy(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	var column []byte
	for range 1 << 17 {
		column = binary.LittleEndian.AppendUint64(column, r.Uint64N(200_000))
	}
	block := snappy.Encode(nil, column)
	b.SetBytes(int64(len(column)))
	for b.Loop() {
		if err := DecodeSnappy(column, block); err != nil {
			b.Fatal(err)
		}
	}
}

package fsst

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// generations is how often the symbols are chosen anew. Each can double their length.
	generations = 5
	// The sample is so many strings, or pieces of long ones.
	sampleBytes = 16 << 10
	pieceBytes  = 256
)

// Train fits the encoder to the strings that offsets bound in text, whose capacity goes on for
// Padding. It returns the share of their size that the codes are expected to take.
func (e *Encoder) Train(text []byte, offsets []int32) (share float64) {
	alphabet, sample := alphabetOf(text), sampleOf(text, offsets)
	e.reset(alphabet)
	for generation := range generations {
		gains := e.gains(sample, generation < generations-1)
		best := slices.SortedFunc(maps.Keys(gains), func(x, y symbol) int {
			return cmp.Or(gains[y]-gains[x], cmp.Compare(x.bytes, y.bytes), x.length-y.length)
		})
		e.reset(alphabet)
		for i := 0; i < len(best) && e.symbols < len(e.bytes); i++ {
			e.add(best[i])
		}
	}
	var codes [pieceBytes]byte
	before, after := 0, 0
	for _, piece := range sample {
		before += len(piece)
		after += e.Encode(codes[:], piece)
	}
	return float64(after) / float64(max(1, before))
}

func alphabetOf(text []byte) (alphabet []byte) {
	var occurs [256]bool
	for _, b := range text {
		occurs[b] = true
	}
	for b := range occurs {
		if occurs[b] {
			alphabet = append(alphabet, byte(b))
		}
	}
	return alphabet
}

// sampleOf picks pieces of strings from all over the text.
func sampleOf(text []byte, offsets []int32) (sample [][]byte) {
	const goldenRatio = 0x9e3779b9 // whose multiples spread evenly, and in no period that the rows could share
	for i, size := uint32(0), 0; size < min(sampleBytes, len(text)); i++ {
		at := int32(uint64(i*goldenRatio) * uint64(len(text)) >> 32)
		next, _ := slices.BinarySearch(offsets, at+1)
		from := at - (at-offsets[next-1])%pieceBytes
		piece := text[from : from+min(pieceBytes, offsets[next]-from)]
		sample, size = append(sample, piece), size+len(piece)
	}
	return sample
}

// gains returns how many bytes of the sample each symbol of several covers, and if wanted what each
// pair of neighbours would cover as one. It leaves out those that are too rare to matter.
func (e *Encoder) gains(sample [][]byte, withPairs bool) map[symbol]int {
	const fewestUses = 3
	symbolOf := func(code byte) symbol { return symbol{e.bytes[code], int(e.lengths[code])} }
	gains := map[symbol]int{}
	var buffer [pieceBytes]byte
	for _, piece := range sample {
		codes := buffer[:e.Encode(buffer[:], piece)]
		for i, code := range codes {
			s := symbolOf(code)
			if s.length > 1 {
				gains[s] += s.length
			}
			if withPairs && i+1 < len(codes) && s.length < 8 {
				pair := s.followedBy(symbolOf(codes[i+1]))
				gains[pair] += pair.length
			}
		}
	}
	maps.DeleteFunc(gains, func(s symbol, gain int) bool { return gain < fewestUses*s.length })
	return gains
}

package simd

import (
	"encoding/binary"
	"math/bits"
)

// Classes has one bit, lowest first, for each of 64 bytes of delimited text.
type Classes struct {
	Separators uint64
	LineEnds   uint64 // \n and \r
	Quotes     uint64
	Unusual    uint64 // zero, or not ASCII
}

// Classify fills classes from text, which has 64 bytes for each.
func Classify(classes []Classes, text []byte, separator, quote byte) {
	text = text[:64*len(classes)]
	if separators, quotes := uint64(separator)*lowBits, uint64(quote)*lowBits; !classifyBlocks(classes, text, separators, quotes) {
		classifyWords(classes, text, separators, quotes)
	}
}

func classifyWords(classes []Classes, text []byte, separators, quotes uint64) {
	const seven = ^uint64(highBits)
	zeros := func(w uint64) uint64 { return ^(w&seven + seven | w) }
	gather := func(tops uint64) uint64 { return uint64(highBitsOf(tops)) }
	for i := range classes {
		var c Classes
		for at := 0; at < 64; at += 8 {
			w := binary.LittleEndian.Uint64(text[64*i+at:])
			c.Separators |= gather(zeros(w^separators)) << at
			c.LineEnds |= gather(zeros(w^'\n'*lowBits)|zeros(w^'\r'*lowBits)) << at
			c.Quotes |= gather(zeros(w^quotes)) << at
			c.Unusual |= gather(zeros(w)|w) << at
		}
		classes[i] = c
	}
}

// PositionsSpare is how many elements past its result BitPositions may overwrite.
const PositionsSpare = 16

// BitPositions is BitIndices for a few bits in most words, whose number is known to be len(dst).
func BitPositions(dst []int32, words []uint64) {
	if !bitPositionsBlocks(dst[:len(dst)+PositionsSpare], words) {
		bitPositionsOneByOne(dst, words)
	}
}

func bitPositionsOneByOne(dst []int32, words []uint64) {
	for w, word := range words {
		for ; word != 0; word &= word - 1 {
			dst[0], dst = int32(w<<6+bits.TrailingZeros64(word)), dst[1:]
		}
	}
}

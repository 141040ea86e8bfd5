package simd

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// A tagTable says what each tag of an element means. A literal counts as a copy from offset 0.
type tagTable struct {
	length                 [256]int
	offsetMask, offsetHigh [256]uint32
	// leastOffset is that from which one move of 16 bytes does the element.
	// leastCopyOffset is the same, but out of reach for a literal.
	leastOffset, leastCopyOffset [256]uint32
	// followWords takes leastWordOffset and so many more wordOffsets. wordMask keeps the element's part of a word.
	leastWordOffset, wordOffsets [256]uint32
	wordMask                     [256]uint64
}

var snappyTags = func() *tagTable {
	tags := new(tagTable)
	for tag := range 256 {
		length := tag>>2 + 1
		switch tag & 3 {
		case 1:
			length = tag>>2&7 + 4
			tags.offsetMask[tag], tags.offsetHigh[tag] = 0xff, uint32(tag>>5<<8)
		case 2:
			tags.offsetMask[tag] = 0xffff
		}
		tags.length[tag] = length
		const outOfReach = math.MaxInt32
		tags.wordMask[tag] = 1<<(8*length) - 1
		switch isShort := length <= wordBytes; {
		case tag&3 == 3, tag&3 == 0 && !isShort:
			tags.leastWordOffset[tag] = outOfReach
		case tag&3 == 0:
		case isShort:
			tags.leastWordOffset[tag], tags.wordOffsets[tag] = wordBytes, math.MaxUint16
		default:
			tags.leastWordOffset[tag] = wordBytes
		}
		switch {
		case length > 16:
			tags.leastOffset[tag], tags.leastCopyOffset[tag] = outOfReach, outOfReach
		case tag&3 == 0:
			tags.leastCopyOffset[tag] = outOfReach
		default:
			tags.leastOffset[tag], tags.leastCopyOffset[tag] = uint32(length), uint32(length)
		}
	}
	return tags
}()

// offset returns that of the element whose tag is followed by operand. It is 0 for one of four bytes.
func (t *tagTable) offset(tag byte, operand unsafe.Pointer) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(operand)[:])&t.offsetMask[tag] | t.offsetHigh[tag]
}

func move16(to, from unsafe.Pointer) { *(*[16]byte)(to) = *(*[16]byte)(from) }

// snappyFollowPlain is snappyFollow in Go. It describes the window itself, and only if that is not numbers.
func snappyFollowPlain(table *snappyTable, src, dst []byte, s, d, limit int) (nextS, nextD int) {
	const (
		mostPerByte  = 8  // that followPairs writes for each that it reads
		bytesPerMiss = 48 // with fewer, leaving followPairs costs more than it saves
	)
	in, out, window := unsafe.Pointer(&src[0]), unsafe.Pointer(&dst[0]), (*[snappyWindow]byte)(src)
	for paidTo := s - 2*bytesPerMiss; paidTo < s && d+mostPerByte*snappyWindow < limit; paidTo += bytesPerMiss {
		s, d = snappyTags.followPairs(in, out, s, d)
		if s >= snappyWindow {
			return s, d
		}
		describeSteps(table, window, s, s+1)
		s, d = snappyTags.followSteps(table, in, out, s, d, d+1)
	}
	describeSteps(table, window, s, snappyWindow)
	for paidTo := s - 1; paidTo < s && wordBytes <= d && d < limit; paidTo += bytesPerMiss {
		s, d = snappyTags.followWords(table, in, out, s, d, limit)
		s, d = snappyTags.followSteps(table, in, out, s, d, min(d+1, limit))
		if s >= snappyWindow {
			return s, d
		}
	}
	return snappyTags.followSteps(table, in, out, s, d, limit)
}

// followPairs decodes for as long as literals of up to eight bytes alternate with short copies, as the low and
// high bytes of numbers do. One load then finds both elements.
func (t *tagTable) followPairs(in, out unsafe.Pointer, s, d int) (nextS, nextD int) {
	for s < snappyWindow {
		first := int(*(*byte)(unsafe.Add(in, s)))
		following := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(in, s+2))[:])
		last := first >> 2 // the literal's length less one
		if first&^(7<<2) != 0 {
			break
		}
		// The next pair waits only for the copy's kind. Its operand is at s+last+3, written so that the 3 is not added later.
		operand := s + (first+3<<2)>>2
		kind := int(following >> (2 * first & 63) & 3)
		tag := *(*byte)(unsafe.Add(in, operand-1))
		back := int(t.offset(tag, unsafe.Add(in, operand))) - last // from the literal's second byte
		if back <= int(t.leastCopyOffset[tag]) || back > d {
			break
		}
		// Loading first lets sorted keys, each copied from the one before, be forwarded from the last store.
		copied := *(*struct{ head, tail uint64 })(unsafe.Add(out, d-back+1))
		*(*uint64)(unsafe.Add(out, d)) = *(*uint64)(unsafe.Add(in, s+1))
		d += last + 1
		*(*struct{ head, tail uint64 })(unsafe.Add(out, d)) = copied
		d += t.length[tag]
		s = operand + kind
	}
	return s, d
}

// describeSteps notes the step to the next element, for some bytes of a window. That is
// all that finding the elements waits for. It is wrong for those that followSteps leaves.
func describeSteps(table *snappyTable, window *[snappyWindow]byte, from, to int) {
	for i := uint(from) &^ 7; i < uint(to); i += 8 {
		tags := binary.LittleEndian.Uint64(window[i&(snappyWindow-8):])
		kinds := tags & (3 * lowBits)
		literals := (0x40*lowBits - kinds) & (0x40 * lowBits)
		literals -= literals >> 6 // six ones for each
		steps := tags>>2&literals + literals&lowBits + kinds + lowBits
		binary.LittleEndian.PutUint64(table[i&(snappyWindow-8):], steps)
	}
}

const wordBytes = 8

// followWords decodes for as long as each element is a word or less, or repeats the last word, as sorted keys that
// repeat do. That word stays in a register: loading it back from several stores would wait for them all.
func (t *tagTable) followWords(steps *snappyTable, in, out unsafe.Pointer, s, d, limit int) (nextS, nextD int) {
	recent := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(out, d-wordBytes))[:])
	for uint(s) < snappyWindow && d < limit {
		tag, operand, to := *(*byte)(unsafe.Add(in, s)), unsafe.Add(in, s+1), unsafe.Add(out, d)
		offset, length := int(t.offset(tag, operand)), t.length[tag]
		if uint(offset-int(t.leastWordOffset[tag])) > uint(t.wordOffsets[tag]) || offset > d {
			break
		}
		sources := [2]unsafe.Pointer{operand, unsafe.Add(to, -offset)}
		word := binary.LittleEndian.Uint64((*[8]byte)(sources[uint(wordBytes-offset)>>63])[:])
		if offset == wordBytes {
			word = recent
		}
		words := (*[8]uint64)(to)
		words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7] = word, word, word, word, word, word, word, word
		recent = bits.RotateLeft64(recent^(recent^word)&t.wordMask[tag], -8*length)
		d += length
		s += int(steps[s])
	}
	return s, d
}

// followSteps decodes elements in any order. It leaves a corrupt one, a literal of over 60 bytes,
// and a copy with an offset of four bytes.
func (t *tagTable) followSteps(steps *snappyTable, in, out unsafe.Pointer, s, d, limit int) (nextS, nextD int) {
	for uint(s) < snappyWindow && d < limit {
		tag, operand, to := *(*byte)(unsafe.Add(in, s)), unsafe.Add(in, s+1), unsafe.Add(out, d)
		offset := t.offset(tag, operand)
		if int(offset) > d {
			break
		}
		from := unsafe.Add(out, d-int(offset))
		switch {
		case offset >= t.leastOffset[tag]:
			// Each element is taken for a literal and then for a copy. One of the two does no harm.
			move16(to, operand)
			move16(to, from)
		case offset >= 16:
			move64(to, from)
		case offset > 0:
			repeatSeed(to, from, int(offset), t.length[tag])
		case tag&3 == 0 && tag>>2 < 60:
			move64(to, operand)
		default:
			return s, d
		}
		d += t.length[tag]
		s += int(steps[s])
	}
	return s, d
}

// move64 goes 16 bytes at a time, since the source may be as near as that.
func move64(to, from unsafe.Pointer) {
	dst, src := (*[4][16]byte)(to), (*[4][16]byte)(from)
	dst[0] = src[0]
	dst[1] = src[1]
	dst[2] = src[2]
	dst[3] = src[3]
}

// repeatSeed fills length bytes, and up to 16 more, with a seed of fewer than 16.
func repeatSeed(to, seed unsafe.Pointer, size, length int) {
	bytes := *(*[16]byte)(seed)
	for at := 0; at < length; at += size {
		*(*[16]byte)(unsafe.Add(to, at)) = bytes
	}
}

package textcodec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/simd"
)

// The loops here give each value a slot of its own, so that none waits for the length of the one before.
type slot [32]byte

const zeroDigits = 0x3030303030303030

func (s *slot) put(at int, word uint64) { binary.LittleEndian.PutUint64(s[at:], word) }

// slots adds n slots to the text, and returns them and where they start.
func (s *Sheet) slots(n int) (slots []byte, base int) {
	base = len(s.text)
	s.text = slices.Grow(s.text, n*len(slot{}))[:base+n*len(slot{})]
	return s.text[base:], base
}

// spread returns the eight digits of n, each from 0 to 9, the first in the lowest byte.
func spread(n uint32) uint64 {
	w := uint64(n/1e4) | uint64(n%1e4)<<32
	high := w * 10486 >> 20 & 0x7f0000007f
	w = (w-100*high)<<16 | high
	high = w * 103 >> 10 & 0x000f000f000f000f
	return (w-10*high)<<8 | high
}

func isUsualDecimal(t *columnar.Type) bool {
	const largestScale = 8
	return t.Kind == columnar.KindDecimal && t.Storage() == columnar.StoreInt64 && t.Scale <= largestScale
}

// spellNumbers spells numbers of up to 16 digits.
func (s *Sheet) spellNumbers(pieces []simd.Span, unscaled []int64, scale int) {
	const digitsEnd = 18 // after room for a sign
	slots, base := s.slots(len(pieces))
	point, end := digitsEnd-scale, digitsEnd+columnar.Bit(scale > 0)
	for i, x := range unscaled[:len(pieces)] {
		out, minus := (*slot)(slots[i*len(slot{}):]), x>>63
		magnitude := uint64(x ^ minus - minus)
		var high uint64
		if magnitude >= 1e8 {
			if magnitude >= 1e16 {
				s.rest = append(s.rest, i)
				continue
			}
			high, magnitude = spread(uint32(magnitude/1e8)), magnitude%1e8
		}
		low := spread(uint32(magnitude))
		start := digitsEnd - 8 + bits.TrailingZeros64(low)>>3
		if high != 0 {
			start = digitsEnd - 16 + bits.TrailingZeros64(high)>>3
		}
		out.put(digitsEnd-16, high|zeroDigits)
		out.put(digitsEnd-8, low|zeroDigits)
		out.put(point, (low|zeroDigits)>>(8*(8-scale)&63)<<8|'.')
		out[digitsEnd] = byte(low>>56) | '0' // which a scale of 8 has shifted out
		start = min(start, point-1)
		out[(start-1)&31] = '-'
		pieces[i] = span(base+i*len(slot{})+start+int(minus), base+i*len(slot{})+end)
	}
}

// spellDoubles spells those that have a short decimal form, as prices and measurements do. No
// other number of up to 15 digits is the same double, so that form is the shortest.
func (s *Sheet) spellDoubles(pieces []simd.Span, values []float64) {
	const scale, unit = 6, 1e6
	s.unscaled = resized(s.unscaled, len(pieces))
	for i, x := range values[:len(pieces)] {
		rounded := math.RoundToEven(x * unit)
		if s.unscaled[i] = int64(rounded); rounded/unit != x || math.Abs(x) >= 1e7 || math.Abs(x) < 1e-3 && math.Float64bits(x) != 0 {
			s.unscaled[i] = math.MaxInt64 // which is left to the printer
		}
	}
	s.spellNumbers(pieces, s.unscaled, scale)
	for i, x := range s.unscaled {
		if x != math.MaxInt64 {
			zeros := bits.LeadingZeros64(binary.LittleEndian.Uint64(s.text[pieces[i].End-8:])^zeroDigits) >> 3
			pieces[i].End -= min(zeros, scale-1)
		}
	}
}

// The dates whose years have four digits: 0000-01-01 to 9999-12-31.
const firstUsualDate, lastUsualDate = -719_528, 2_932_896

// putDate writes yyyy-MM-dd from the slot's second byte on.
func (s *slot) putDate(date int64) {
	year, month, day := temporal.Civil(int32(date))
	w := spread(uint32(year*1e4+month*100+day)) | zeroDigits
	s.put(1, w&0xffffffff|w>>32&0xffff<<40|'-'<<32|'-'<<56)
	s.put(9, w>>48)
}

// enclose returns the span of a slot's text from its second byte up to end, with any enclosure.
func (s *Sheet) enclose(out *slot, start, end int) simd.Span {
	enclosed := columnar.Bit(s.Enclosure != 0)
	out[0], out[end&31] = s.Enclosure, s.Enclosure
	return span(start+1-enclosed, start+end+enclosed)
}

func (s *Sheet) spellDates(pieces []simd.Span, dates []int64) {
	slots, base := s.slots(len(pieces))
	for i, date := range dates[:len(pieces)] {
		if date < firstUsualDate || date > lastUsualDate {
			s.rest = append(s.rest, i)
			continue
		}
		out := (*slot)(slots[i*len(slot{}):])
		out.putDate(date)
		pieces[i] = s.enclose(out, base+i*len(slot{}), 1+len("yyyy-MM-dd"))
	}
}

// spellTimes spells local times if zone is nil, and otherwise the instants at which it has no offset.
func (s *Sheet) spellTimes(pieces []simd.Span, times []int64, zone *temporal.Zone) {
	const clockAt, fractionAt = 1 + len("yyyy-MM-ddT"), 1 + len("yyyy-MM-ddTHH:mm:ss")
	slots, base := s.slots(len(pieces))
	for i, time := range times[:len(pieces)] {
		date := temporal.FloorDiv(time, temporal.MicrosPerDay)
		if date < firstUsualDate || date > lastUsualDate || zone != nil && zone.Offset(time) != 0 {
			s.rest = append(s.rest, i)
			continue
		}
		timeOfDay := uint64(time - date*temporal.MicrosPerDay)
		seconds, micros := uint32(timeOfDay/temporal.MicrosPerSecond), uint32(timeOfDay%temporal.MicrosPerSecond)
		out := (*slot)(slots[i*len(slot{}):])
		out.putDate(date)
		out[clockAt-1] = 'T'
		out.put(clockAt, spread(seconds/3600*1e6+seconds/60%60*1e3+seconds%60)|zeroDigits|':'<<16|':'<<40)
		out.put(fractionAt, (spread(micros)|zeroDigits)>>16<<8|'.')
		end := fractionAt + len(".SSS") + 3*columnar.Bit(micros%temporal.MicrosPerMilli != 0)
		out[end&31] = 'Z'
		pieces[i] = s.enclose(out, base+i*len(slot{}), end+columnar.Bit(zone != nil))
	}
}

// spellStrings copies the strings, each between two zero bytes, and marks them all at once.
func (s *Sheet) spellStrings(pieces []simd.Span, v *columnar.Vector, from int) {
	views := columnar.Values[columnar.View](v)[from:][:len(pieces)]
	size := 2 * len(views)
	for _, view := range views {
		size += view.Len()
	}
	base := len(s.text)
	s.text = slices.Grow(s.text, size+Padding)[:base+size]
	text, pos := s.text[base:base+size+Padding], 1
	for i := range views {
		view := &views[i]
		if view.Len() <= columnar.MaxInline {
			binary.LittleEndian.PutUint32(text[pos:], uint32(view.Head>>32))
			binary.LittleEndian.PutUint64(text[pos+4:], view.Tail)
		} else if v.Valid == nil || v.Valid.Get(from+i) {
			copy(text[pos:], view.Text(v.Buffers))
		}
		pieces[i] = span(pos, pos+view.Len())
		text[pos+view.Len()], pos = 0, pos+view.Len()+2
	}
	s.strings.Reset(text[:size], s.Special[0], s.Special[1])
	t, enclosed := s.strings.View(), columnar.Bit(s.Enclosure != 0)
	for i, piece := range pieces {
		if (t.NextMark(piece.Start) < piece.End || t.At(piece.Start) <= ' ') && (v.Valid == nil || v.Valid.Get(from+i)) {
			s.rest = append(s.rest, i)
		}
		text[piece.Start-1], text[piece.End] = s.Enclosure, s.Enclosure
		pieces[i] = span(base+piece.Start-enclosed, base+piece.End+enclosed)
	}
}

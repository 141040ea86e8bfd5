package meta

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Statistics describe a column in some rows. They are parsed only when asked, and malformed ones say nothing.
type Statistics []byte

// Counts returns how many values are not null, and whether there is a null, if the writer stated both.
func (s Statistics) Counts() (values int64, hasNull, known bool) {
	stated := s.part(0)
	return stated[1].size(), stated[10].number != 0, stated[1].tag != 0 && stated[10].tag != 0
}

// part returns the fields, by their tags, of the message that has a tag, or with 0 the statistics' own. An absent one has no tag.
func (s Statistics) part(tag protowire.Number) (fields [11]field) {
	message := []byte(s)
	if tag != 0 {
		message = s.part(0)[tag].bytes
	}
	var p parser
	for f := range p.fields(message) {
		if int(f.tag) < len(fields) {
			fields[f.tag] = f
		}
	}
	if p.err != nil {
		return [len(fields)]field{}
	}
	return fields
}

func signedBounds(least, greatest field) (int64, int64, bool) {
	return least.signed(), greatest.signed(), least.tag != 0 && greatest.tag != 0
}

// Integers returns the least and the greatest of a column of integers.
func (s Statistics) Integers() (least, greatest int64, known bool) {
	stated := s.part(2)
	return signedBounds(stated[1], stated[2])
}

// Days returns the least and the greatest of a column of dates.
func (s Statistics) Days() (least, greatest int64, known bool) {
	stated := s.part(7)
	return signedBounds(stated[1], stated[2])
}

// Milliseconds returns about the least and the greatest of a column of timestamps.
func (s Statistics) Milliseconds() (least, greatest int64, known bool) {
	stated := s.part(9)
	return signedBounds(stated[3], stated[4])
}

// Doubles returns the least and the greatest of a column of floats. Writers leave NaN out of those, so they are known only if the sum shows that there is none.
func (s Statistics) Doubles() (least, greatest float64, known bool) {
	stated := s.part(3)
	least, greatest = stated[1].double(), stated[2].double()
	hasAll := stated[1].tag != 0 && stated[2].tag != 0 && stated[3].tag != 0
	sum := stated[3].double()
	return least, greatest, hasAll && least <= greatest && !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// Strings returns bounds of a column of strings, each nil if it is unknown.
func (s Statistics) Strings() (lower, upper []byte) {
	stated := s.part(4)
	either := func(exact, shortened field) []byte {
		if exact.isBytes {
			return exact.bytes
		}
		return shortened.bytes
	}
	return either(stated[1], stated[4]), either(stated[2], stated[5])
}

// TextBytes returns the sum of the lengths in a column of strings or binary values, or 0.
func (s Statistics) TextBytes() int64 { return max(s.part(4)[3].signed(), s.part(8)[1].signed(), 0) }

// Decimals returns the least and the greatest of a column of decimals as text, each nil if it is unknown.
func (s Statistics) Decimals() (least, greatest []byte) {
	stated := s.part(6)
	return stated[1].bytes, stated[2].bytes
}

// Trues returns how many of a column's booleans are true.
func (s Statistics) Trues() (count int64, known bool) {
	var p parser
	stated := s.part(5)[1]
	counts := p.appendNumbers(nil, stated)
	if stated.tag == 0 || len(counts) != 1 {
		return 0, false
	}
	return int64(counts[0]), true
}

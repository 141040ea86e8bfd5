package meta

import (
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

var errMalformed = errors.New("its metadata is malformed")

// A field is one of a Protocol Buffers message's. It has either a number or bytes.
type field struct {
	tag     protowire.Number
	number  uint64
	bytes   []byte
	isBytes bool
}

func (f field) signed() int64   { return protowire.DecodeZigZag(f.number) }
func (f field) double() float64 { return math.Float64frombits(f.number) }

// size returns a count or an offset, kept low enough that a few can be added.
func (f field) size() int64 { return int64(min(f.number, 1<<60)) }

// A parser reads messages, and notes whether any was malformed.
type parser struct{ err error }

// fields yields those of a message, in the order that they are stored.
func (p *parser) fields(message []byte) func(yield func(field) bool) {
	return func(yield func(field) bool) {
		for len(message) > 0 {
			tag, kind, tagSize := protowire.ConsumeTag(message)
			if tagSize < 0 {
				p.err = errMalformed
				return
			}
			f, value := field{tag: tag, isBytes: kind == protowire.BytesType}, message[tagSize:]
			var size int
			switch kind {
			case protowire.VarintType:
				f.number, size = protowire.ConsumeVarint(value)
			case protowire.Fixed64Type:
				f.number, size = protowire.ConsumeFixed64(value)
			case protowire.BytesType:
				f.bytes, size = protowire.ConsumeBytes(value)
			default:
				size = protowire.ConsumeFieldValue(tag, kind, value)
			}
			if size < 0 {
				p.err = errMalformed
				return
			}
			message = value[size:]
			if !yield(f) {
				return
			}
		}
	}
}

// appendNumbers adds the values of a repeated field, which may be packed.
func (p *parser) appendNumbers(numbers []uint64, f field) []uint64 {
	if !f.isBytes {
		return append(numbers, f.number)
	}
	for packed := f.bytes; len(packed) > 0; {
		number, size := protowire.ConsumeVarint(packed)
		if size < 0 {
			p.err = errMalformed
			break
		}
		numbers, packed = append(numbers, number), packed[size:]
	}
	return numbers
}

// repeated returns the messages in the field that has a tag.
func (p *parser) repeated(message []byte, tag protowire.Number) (messages [][]byte) {
	for f := range p.fields(message) {
		if f.tag == tag {
			messages = append(messages, f.bytes)
		}
	}
	return messages
}

package stream

import "errors"

var errBadLZO = errors.New("corrupt LZO block")

// An lzoDecoder follows the instructions of an LZO1X block. Each copies some earlier
// output and then up to three literal bytes, or else a longer run of literals.
type lzoDecoder struct {
	src, dst []byte
	written  int
	failed   bool
}

func (d *lzoDecoder) byte() int {
	if len(d.src) == 0 {
		d.failed = true
		return 1 // ends any length
	}
	b := d.src[0]
	d.src = d.src[1:]
	return int(b)
}

// length returns the bits of an instruction under a mask. If they are zero, further bytes extend the greatest that they could hold.
func (d *lzoDecoder) length(instruction, mask int) int {
	if instruction&mask != 0 {
		return instruction & mask
	}
	for length := mask; ; length += 255 {
		if b := d.byte(); b != 0 {
			return length + b
		}
	}
}

func (d *lzoDecoder) copyLiterals(n int) {
	if n > len(d.src) || n > len(d.dst)-d.written {
		d.failed = true
		return
	}
	d.written += copy(d.dst[d.written:], d.src[:n])
	d.src = d.src[n:]
}

func (d *lzoDecoder) copyMatch(distance, n int) {
	if distance > d.written || n > len(d.dst)-d.written {
		d.failed = true
		return
	}
	from, end := d.written-distance, d.written+n
	for d.written < end { // a match may overlap itself
		d.written += copy(d.dst[d.written:end], d.dst[from:d.written])
	}
}

func decompressLZO(dst, src []byte) (size int, err error) {
	const longRun, farDistance = 4, 16 << 10
	d := lzoDecoder{src: src, dst: dst}
	literals := 0 // that the last instruction copied, which decides what a low one means
	if len(src) > 0 && src[0] > 17 {
		literals = d.byte() - 17
		d.copyLiterals(literals)
	}
	for !d.failed {
		instruction := d.byte()
		operand := instruction // its lowest two bits count the literals
		var distance, length int
		switch {
		case instruction >= 64:
			length, distance = instruction>>5+1, d.byte()<<3+instruction>>2&7+1
		case instruction >= 32:
			length = d.length(instruction, 31) + 2
			operand = d.byte() | d.byte()<<8
			distance = operand>>2 + 1
		case instruction >= 16:
			length = d.length(instruction, 7) + 2
			operand = d.byte() | d.byte()<<8
			distance = farDistance + instruction&8<<11 + operand>>2
			if distance == farDistance && !d.failed { // the end
				return d.written, nil
			}
		case literals == 0:
			literals = longRun
			d.copyLiterals(d.length(instruction, 15) + 3)
			continue
		case literals < longRun:
			length, distance = 2, d.byte()<<2+instruction>>2+1
		default:
			length, distance = 3, d.byte()<<2+instruction>>2+2049
		}
		d.copyMatch(distance, length)
		literals = operand & 3
		d.copyLiterals(literals)
	}
	return 0, errBadLZO
}

package textcodec

import (
	"github.com/glintdf/glint/columnar/temporal"
)

// An ISOForm is one of the usual ways to write a date or a time.
type ISOForm uint8

// The forms. A time follows a space or a T, and may have up to six digits of a fraction.
const (
	NotISO   ISOForm = iota
	ISODate          // yyyy-MM-dd
	ISOLocal         // yyyy-MM-dd HH:mm:ss
	ISOUTC           // yyyy-MM-dd HH:mm:ssZ
)

// An ISOReader reads those forms quickly, by remembering the months that it has met.
type ISOReader struct {
	months []month
	locals []int64
	forms  []ISOForm
}

type month struct {
	text        uint64 // yyyy-MM-
	first, days int32  // no days if the text is not a month
}

// rememberedMonths holds any twenty years in a row.
const rememberedMonths = 256

// pairs checks a word against a layout, whose zero bytes stand for digits. Each
// byte of the result is the number that two digits spell from there.
func pairs(w, layout, digitBytes uint64) (uint64, bool) {
	digits := (w ^ 0x3030303030303030) & digitBytes
	return digits*10 + digits>>8, w&^digitBytes^layout|(digits|(digits+0x7676767676767676))&0x8080808080808080 == 0
}

func readMonth(text uint64) month {
	numbers, ok := pairs(text, '-'<<32|'-'<<56, 0x00ffff00ffffffff)
	year, number := 100*int(byte(numbers))+int(byte(numbers>>16)), int(byte(numbers>>40))
	if first, exists := temporal.Date(year, number, 1); ok && exists {
		return month{text, first, int32(temporal.DaysInMonth(year, number))}
	}
	return month{text: text}
}

// Read returns the form of each cell and, unless that is NotISO, its local time. Both are valid until the next call.
func (r *ISOReader) Read(t View, cells []Cell) (locals []int64, forms []ISOForm) {
	const dateSize, dateTimeSize = len("yyyy-MM-dd"), len("yyyy-MM-dd HH:mm:ss")
	r.months, r.locals, r.forms = resized(r.months, rememberedMonths), resized(r.locals, len(cells)), resized(r.forms, len(cells))
	months, locals, forms := (*[rememberedMonths]month)(r.months), r.locals[:len(cells)], r.forms[:len(cells)]
	for i, cell := range cells {
		start, size := cell.Start(), cell.End()-cell.Start()
		if locals[i], forms[i] = 0, NotISO; size < dateSize {
			continue
		}
		text := t.Word(start)
		m := &months[byte(text>>16&0x0f0f000f0f*(120<<32+12<<24+10<<8+1)>>32)] // 12 times yy, plus MM
		if m.text != text {
			*m = readMonth(text)
		}
		ones := int32(t.At(start+9) - '0')
		day := 10*int32(t.At(start+8)-'0') + ones - 1
		if ones > 9 || uint32(day) >= uint32(m.days) {
			continue
		}
		local := int64(m.first+day) * temporal.MicrosPerDay
		if size == dateSize {
			locals[i], forms[i] = local, ISODate
			continue
		}
		clock, spelled := pairs(t.Word(start+dateSize+1), ':'<<16|':'<<40, 0xffff00ffff00ffff)
		timeOfDay, exists := temporal.Clock(int64(byte(clock)), int64(byte(clock>>24)), int64(byte(clock>>48)))
		switch between := t.At(start + dateSize); {
		case !spelled || !exists || between != ' ' && between != 'T':
		case size == dateTimeSize:
			locals[i], forms[i] = local+timeOfDay, ISOLocal
		case size > dateTimeSize:
			micros, form := afterSeconds(t, start+dateTimeSize, cell.End())
			locals[i], forms[i] = local+timeOfDay+micros, form
		}
	}
	return locals, forms
}

func afterSeconds(t View, pos, end int) (micros int64, form ISOForm) {
	if t.At(pos) == '.' {
		fraction, digits := leadingDigits(t.Word(pos+1), end-pos-1)
		if digits == 0 || digits > 6 {
			return 0, NotISO
		}
		micros, pos = int64(fraction*powersOfTen[6-digits]), pos+1+digits
	}
	switch {
	case pos == end:
		return micros, ISOLocal
	case pos+1 == end && t.At(pos) == 'Z':
		return micros, ISOUTC
	}
	return 0, NotISO
}

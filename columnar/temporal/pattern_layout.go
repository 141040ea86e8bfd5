package temporal

import "strings"

// A layout is a pattern, such as yyyy-MM-dd HH:mm, that has only literals and fields of a fixed width, so that each
// has a fixed place in the text. It handles the years of four digits, and leaves all else to the pattern's items.
type layout struct {
	// template is the text with zeros for its digits. literals are the places of its other bytes.
	template string
	literals []int
	// Each of these is where a number begins, or absent.
	year, month, day, hour, minute, second, fraction int
	fractionDigits                                   int
	// namesMonth means that the month is three letters.
	namesMonth bool
}

const absent = -1

// layoutOf returns nil if the items have no layout.
func layoutOf(items []item) *layout {
	l := &layout{year: absent, month: absent, day: absent, hour: absent, minute: absent, second: absent, fraction: absent}
	var template strings.Builder
	for _, it := range items {
		if it.letter == 0 {
			for i := range len(it.literal) {
				l.literals = append(l.literals, template.Len()+i)
			}
			template.WriteString(it.literal)
			continue
		}
		place := l.placeOf(it)
		if place == nil || *place != absent {
			return nil
		}
		*place = template.Len()
		template.WriteString("000000000"[:it.count])
		if it.letter == 'S' {
			l.fractionDigits = it.count
		}
		l.namesMonth = l.namesMonth || it.letter == 'M' && it.count == 3
	}
	l.template = template.String()
	return l
}

func (l *layout) placeOf(it item) *int {
	switch {
	case it.letter == 'y' && it.count == 4:
		return &l.year
	case it.letter == 'S':
		return &l.fraction
	case it.letter == 'M' && it.count == 3:
		return &l.month
	case it.count != 2:
		return nil
	}
	if i := strings.IndexByte("MdHms", it.letter); i >= 0 {
		return [...]*int{&l.month, &l.day, &l.hour, &l.minute, &l.second}[i]
	}
	return nil
}

// append reports false, and appends nothing, for a year that does not have four digits.
func (l *layout) append(dst []byte, date int32, nanos int64) ([]byte, bool) {
	year, month, day := Civil(date)
	if year < 0 || year > 9999 {
		return dst, false
	}
	start := len(dst)
	dst = append(dst, l.template...)
	text, seconds := dst[start:], uint(nanos)/NanosPerSecond
	if l.year != absent {
		putTwo(text, l.year, uint(year)/100)
		putTwo(text, l.year+2, uint(year)%100)
	}
	if l.namesMonth {
		*(*[3]byte)(text[l.month:]) = monthLetters[month]
	} else {
		putTwo(text, l.month, uint(month))
	}
	putTwo(text, l.day, uint(day))
	putTwo(text, l.hour, seconds/3600)
	putTwo(text, l.minute, seconds/60%60)
	putTwo(text, l.second, seconds%60)
	if l.fraction != absent {
		rest := uint32(nanos%NanosPerSecond) / uint32(powersOfTen[9-l.fractionDigits])
		for at := l.fraction + l.fractionDigits - 1; rest > 0; at-- {
			text[at] = '0' + byte(rest%10)
			rest /= 10
		}
	}
	return dst, true
}

func putTwo(text []byte, at int, n uint) {
	if at != absent {
		tens := n * 103 >> 10 // n/10, below 100
		text[at], text[at+1] = '0'+byte(tens), '0'+byte(n-10*tens)
	}
}

// parse sets a zero t. It reports false for any text that is not a valid time spelled just as append would spell it.
func (l *layout) parse(t *DateTime, text []byte) bool {
	if len(text) != len(l.template) {
		return false
	}
	for _, at := range l.literals {
		if text[at] != l.template[at] {
			return false
		}
	}
	year := 1970
	if l.year != absent {
		year = 100*readTwo(text, l.year, 0) + readTwo(text, l.year+2, 0)
	}
	date, validDate := Date(year, l.readMonth(text), readTwo(text, l.day, 1))
	hour, minute, second := readTwo(text, l.hour, 0), readTwo(text, l.minute, 0), readTwo(text, l.second, 0)
	if !validDate || year >= notDigits || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	t.Local = int64(date)*MicrosPerDay + int64(hour*3600+minute*60+second)*MicrosPerSecond
	t.HasDate = l.year&l.month&l.day != absent
	t.HasTime = l.hour&l.minute&l.second&l.fraction != absent
	if l.fraction == absent {
		return true
	}
	s := scanner{text: text, at: l.fraction}
	micros, digits := s.fraction(l.fractionDigits)
	t.Local += micros
	t.Nanos = s.nanos
	return digits == l.fractionDigits
}

// monthLetters has the short names by the months' numbers.
var monthLetters = func() (letters [13][3]byte) {
	for i, name := range shortMonths {
		copy(letters[i+1][:], name)
	}
	return letters
}()

// monthsBySum finds a month by the sum of the last two letters of its short name, which no two share.
var monthsBySum = func() (months [256]uint8) {
	for month, name := range monthLetters {
		months[name[1]+name[2]] = uint8(month)
	}
	return months
}()

func (l *layout) readMonth(text []byte) int {
	if !l.namesMonth {
		return readTwo(text, l.month, 1)
	}
	name := text[l.month:][:3]
	month := monthsBySum[name[1]+name[2]]
	if want := &monthLetters[month]; name[0] != want[0] || name[1] != want[1] {
		return notDigits
	}
	return int(month)
}

// notDigits is beyond the range of every field.
const notDigits = 10_000

func readTwo(text []byte, at, ifAbsent int) int {
	if at == absent {
		return ifAbsent
	}
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return notDigits
	}
	return int(10*tens + ones)
}

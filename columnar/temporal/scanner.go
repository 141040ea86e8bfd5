package temporal

// scanner reads text from left to right. A failed expectation is remembered, so that callers check once, with done.
type scanner struct {
	text   []byte
	at     int
	failed bool
	// nanos are the seventh to ninth digits of the latest fraction.
	nanos int16
}

// Trim removes the spaces and control characters that Spark's casts ignore around a value.
func Trim(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isBlank(c byte) bool  { return c <= ' ' || c == 0x7f }
func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func (s *scanner) done() bool   { return !s.failed && s.at == len(s.text) }
func (s *scanner) rest() []byte { return s.text[s.at:] }

func (s *scanner) require(condition bool) { s.failed = s.failed || !condition }

func (s *scanner) skip(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

// skipText skips the given text, whatever the case of its ASCII letters.
func (s *scanner) skipText(text string) bool {
	rest := s.rest()
	if len(rest) < len(text) {
		return false
	}
	for i := range len(text) {
		if rest[i] != text[i] && (!isLetter(rest[i]) || rest[i]^0x20 != text[i]) {
			return false
		}
	}
	s.at += len(text)
	return true
}

// take skips and returns the bytes that belong.
func (s *scanner) take(belongs func(byte) bool) []byte {
	start := s.at
	for s.at < len(s.text) && belongs(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

func (s *scanner) skipBlanks() bool { return len(s.take(isBlank)) > 0 }

// sign returns -1 or 1, and whether a sign was written.
func (s *scanner) sign() (int64, bool) {
	if s.skip('-') {
		return -1, true
	}
	return 1, s.skip('+')
}

// number reads at most maxDigits digits, which must be under 19.
func (s *scanner) number(maxDigits int) (value int64, digits int) {
	for _, c := range s.rest() {
		if digits == maxDigits || !isDigit(c) {
			break
		}
		value = value*10 + int64(c-'0')
		digits++
	}
	s.at += digits
	return value, digits
}

// field expects a number.
func (s *scanner) field(minDigits, maxDigits int) int64 {
	value, digits := s.number(maxDigits)
	s.require(digits >= minDigits)
	return value
}

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// fraction reads the digits after a second's decimal point, and truncates them to microseconds.
func (s *scanner) fraction(maxDigits int) (micros int64, digits int) {
	micros, digits = s.number(min(maxDigits, 6))
	micros *= powersOfTen[6-digits]
	s.nanos = 0
	for ; digits < maxDigits && s.at < len(s.text) && isDigit(s.text[s.at]); digits++ {
		if digits < 9 {
			s.nanos += int16(s.text[s.at]-'0') * int16(powersOfTen[8-digits])
		}
		s.at++
	}
	return micros, digits
}

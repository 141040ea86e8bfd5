package xlsx

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

// A kind is what a cell holds. Dates and times are numbers whose style shows them as such.
type kind uint8

const (
	number kind = iota
	date
	dateTime
	timeOfDay
	duration
	boolean
	text
	failure    // such as #DIV/0!
	uncomputed // a formula whose value was never stored
)

// numberKinds returns the kind that each of a workbook's cell styles gives a number.
func numberKinds(f *excelize.File) []kind {
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]kind{}
	if f.Styles.NumFmts != nil {
		for _, format := range f.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = kindOfFormat(format.FormatCode)
		}
	}
	kinds := make([]kind, len(f.Styles.CellXfs.Xf))
	for i, style := range f.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		var found bool
		if kinds[i], found = custom[*style.NumFmtID]; !found {
			kinds[i] = kindOfBuiltIn(*style.NumFmtID)
		}
	}
	return kinds
}

// kindOfBuiltIn knows the formats that ECMA-376 numbers, among them those of East Asia.
func kindOfBuiltIn(id int) kind {
	switch {
	case id == 22:
		return dateTime
	case id == 46:
		return duration
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return timeOfDay
	case 14 <= id && id <= 17, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return date
	}
	return number
}

func kindOfFormat(code string) kind {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return number
	}
	var parts []string
	for _, token := range sections[0].Items {
		switch value := strings.ToLower(token.TValue); {
		case token.TType == nfp.TokenTypeElapsedDateTimes:
			return duration
		case token.TType == nfp.TokenTypeDateTimes && !strings.Contains(value, "/"): // as AM/PM has
			parts = append(parts, value)
		}
	}
	letters := strings.Join(parts, "")
	hasDay, hasClock := strings.ContainsAny(letters, "yde"), strings.ContainsAny(letters, "hs")
	switch {
	case hasDay && hasClock:
		return dateTime
	case hasClock:
		return timeOfDay
	case letters != "":
		return date
	}
	return number
}

// Dates count days. These are the days from the start of each system to 1970.
const (
	epochFrom1900 = 25_569
	epochFrom1904 = 24_107
	// leapDay1900 is 29 February 1900, which did not exist but which the first system counts.
	leapDay1900 = 60
	lastSerial  = 2_958_466 // the end of 9999
)

// appendNumber appends the value of a number, as the converter reads it. It returns the kind that the value has in a style's.
func (w *workbook) appendNumber(dst, stored []byte, style kind) (_ []byte, found kind, ok bool) {
	if style == number && isPlain(stored) {
		return append(dst, stored...), number, true
	}
	x, err := strconv.ParseFloat(columnar.AsText(bytes.TrimSpace(stored)), 64)
	if err != nil {
		return dst, number, false
	}
	// A double tells milliseconds apart on every date, but not microseconds.
	micros := int64(math.Round(x*float64(temporal.MicrosPerDay/temporal.MicrosPerMilli))) * temporal.MicrosPerMilli
	inRange := math.Abs(x) < lastSerial
	switch {
	case style == timeOfDay && inRange && micros >= 0 && micros < temporal.MicrosPerDay:
		return temporal.AppendTime(dst, micros*temporal.NanosPerMicro), timeOfDay, true
	case (style == timeOfDay || style == duration) && inRange:
		return temporal.AppendInterval(dst, micros, temporal.Day, temporal.Second), duration, true
	case style == number || !inRange || x < 0 && !w.from1904:
		return appendShortest(dst, x), number, true
	}
	dst, found = w.appendDate(dst, micros, style)
	return dst, found, true
}

// isPlain reports whether a number has only digits, and a fraction that is as short as it can be.
func isPlain(stored []byte) bool {
	digits := bytes.TrimPrefix(stored, []byte("-"))
	whole, fraction, hasPoint := bytes.Cut(digits, []byte("."))
	isOther := func(c byte) bool { return c-'0' > 9 }
	if len(whole) == 0 || slices.ContainsFunc(whole, isOther) || slices.ContainsFunc(fraction, isOther) {
		return false
	}
	return !hasPoint || len(fraction) > 0 && fraction[len(fraction)-1] != '0' && len(digits) <= textcodec.DoubleDigits+1
}

func appendShortest(dst []byte, x float64) []byte {
	if size := math.Abs(x); size >= 1e15 || size < 1e-6 && x != 0 {
		return strconv.AppendFloat(dst, x, 'E', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

func (w *workbook) appendDate(dst []byte, micros int64, style kind) ([]byte, kind) {
	epoch := int64(epochFrom1900)
	switch day := micros / temporal.MicrosPerDay; {
	case w.from1904:
		epoch = epochFrom1904
	case day == leapDay1900:
		return append(dst, "1900-02-29"...), text
	case day < leapDay1900:
		epoch--
	}
	local := micros - epoch*temporal.MicrosPerDay
	if style == date && temporal.TimeOfDay(local) == 0 {
		return temporal.AppendDate(dst, temporal.DateOf(local)), date
	}
	return temporal.AppendTimestamp(dst, local), dateTime
}

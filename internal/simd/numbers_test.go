package simd

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestShortNumbersMatchStrconv(t *testing.T) {
	short := regexp.MustCompile(`^-?[0-9]*\.?[0-9]+$`)
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{0,5}[-.,/:é]?[0-9]{0,4}\.?|-?[0-9]{0,5}\.[0-9]{0,4}`), 0, 70).Draw(t, "values")
		var text []byte
		var ranges []uint64
		for i, value := range values {
			ranges = append(ranges, uint64(len(text)+len(value))<<34|uint64(len(text))<<4|uint64(i%16))
			text = append(text, value...)
		}
		text = append(text, "12345678"...)
		unscaled, scales := make([]int64, len(values)), make([]int64, len(values))
		ShortNumbers(unscaled, scales, text, ranges)
		for i, value := range values {
			whole, fraction, _ := strings.Cut(value, ".")
			want, _ := strconv.ParseInt(whole+fraction, 10, 64)
			wantScale := int64(len(fraction))
			if i%16 == 0 {
				want, wantScale = 0, 0
			} else if len(value) > 8 || !short.MatchString(value) || want == 0 && value[0] == '-' {
				want, wantScale = 0, NotShort
			}
			if plain, plainScale := shortNumber(text, ranges[i]); unscaled[i] != want || scales[i] != wantScale || plain != want || plainScale != wantScale {
				t.Fatalf("%q: got %d at scale %d and, without assembly, %d at %d", value, unscaled[i], scales[i], plain, plainScale)
			}
		}
	})
}

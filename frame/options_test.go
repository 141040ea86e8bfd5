package frame_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/glintdf/glint/sqlerr"
)

func TestAnOptionOfAnotherTypeIsRefused(t *testing.T) {
	s := newSession(t)
	for _, value := range []any{nil, map[string]string{"a": "b"}, []int{1}, struct{}{}, new("NA")} {
		read := s.Read().Option("nullValue", value).Option("header", true).Stream("csv", strings.NewReader("a\n1\n")).Run(t.Context())
		write := s.Range(0, 1).Write().Option("nullValue", value).Stream(t.Context(), "csv", io.Discard)
		if !errors.Is(read, sqlerr.InvalidOptions) || !errors.Is(write, sqlerr.InvalidOptions) {
			t.Errorf("with a %T, reading gave %v and writing %v", value, read, write)
		}
	}
}

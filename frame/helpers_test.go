package frame_test

import (
	"os"
	"testing"

	"github.com/glintdf/glint/frame"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSession(t testing.TB, options ...frame.Option) *frame.Session {
	t.Helper()
	s, err := frame.NewSession(options...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func entries(t *testing.T, dir string) []os.DirEntry {
	t.Helper()
	list, err := os.ReadDir(dir)
	must(t, err)
	return list
}

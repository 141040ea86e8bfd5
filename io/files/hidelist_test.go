package files

import (
	"maps"
	"testing"
)

func FuzzHideList(f *testing.F) {
	f.Add([]byte("k=1/a.parquet//\x00k=1/b.parquet//etag.1\x00old\x00empty//name///"))
	f.Fuzz(func(t *testing.T, content []byte) {
		list := parseHideList(content)
		if again := parseHideList(list.bytes()); !maps.Equal(list, again) {
			t.Errorf("%q is written so that it reads as %q", list, again)
		}
	})
}

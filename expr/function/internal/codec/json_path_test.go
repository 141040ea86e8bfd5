package codec

import (
	"encoding/json"
	"testing"

	"github.com/glintdf/glint/internal/jsoncodec"
)

func FuzzPath(f *testing.F) {
	const text = `{"a":[[1,2],[3],[]],"b":[{"c":[1,"x"]},{"c":[]},{"d":null}]}`
	for _, seed := range []string{"$.a[*][*]", "$['b'][*].c[*]", "$.b[0].c[1]", "$.a[1][*]", "$.b[*].d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pathText string) {
		root, _ := jsoncodec.NewParser().Parse(text)
		var out extraction
		if steps, ok := parsePath(nil, pathText); ok && out.follow(root, steps, quoted) && !json.Valid(out.text) {
			t.Fatalf("%s gives %s", pathText, out.text)
		}
	})
}

package codec

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/internal/jsoncodec"
)

func TestWatchingFindsWhatSearchingDoes(t *testing.T) {
	const scalar = `null|1\.50|"x\\n"|'y'|true|\[\]|\[\{"a":1\}\]`
	object := func(value string) string {
		member := `("a"|"b"|"\\u0061") ?: ?(` + value + `)`
		return `\{(` + member + `(,` + member + `){0,2})?\}`
	}
	texts := rapid.StringMatching(object(scalar+"|"+object(scalar)) + `| ?\{"a":|` + scalar)
	rapid.Check(t, func(t *rapid.T) {
		parser := jsoncodec.NewParser()
		var watched, searched []route
		for _, c := range []struct {
			path string
			keys []string
		}{{"$.a", []string{"a"}}, {"$.a.b", []string{"a", "b"}}, {"$.b.a[*].a", []string{"b", "a"}}, {"$.a[0]", []string{"a"}}} {
			steps, _ := parsePath(nil, c.path)
			searched = append(searched, route{steps: steps, valid: true})
			watched = append(watched, route{steps: steps, rest: steps[len(c.keys):], valid: true, watch: parser.Watch(c.keys)})
		}
		for _, text := range rapid.SliceOfN(texts, 1, 8).Draw(t, "texts") {
			root, ok := parser.Parse(text)
			for i := 0; ok && i < len(watched); i++ {
				got, found := watched[i].follow(nil, root)
				if want, exists := searched[i].follow(nil, root); found != exists || string(got) != string(want) {
					t.Fatalf("path %d of %s: got %q and %t, want %q and %t", i, text, got, found, want, exists)
				}
			}
		}
	})
}

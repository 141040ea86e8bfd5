package frame_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/glintdf/glint/frame"
)

func TestVariantsAreJSONInGo(t *testing.T) {
	type detail struct {
		Tags []string `json:"tags"`
		N    int      `json:"n"`
	}
	type event struct {
		Detail *detail         `glint:"detail,variant"`
		Raw    json.RawMessage `glint:"raw,variant"`
	}
	events := []event{{&detail{[]string{"a"}, 1}, json.RawMessage(`{"x":[1.5,null]}`)}, {}}
	df := newSession(t).FromStructs(events)
	var got []event
	must(t, df.Collect(t.Context(), &got))
	if !reflect.DeepEqual(got, events) {
		t.Errorf("got %v, want %v", got, events)
	}
	type parts struct {
		Tags string
		X    any
		N    int
	}
	var picked []parts
	must(t, df.Limit(1).Select("detail:tags[0]", "raw:x", "detail:n").Collect(t.Context(), &picked))
	if want := []parts{{"a", json.RawMessage(`[1.5,null]`), 1}}; !reflect.DeepEqual(picked, want) {
		t.Errorf("got %v, want %v", picked, want)
	}
}

// BenchmarkThreeFields picks the same fields from a Parquet file's JSON texts and from its variants.
func BenchmarkThreeFields(b *testing.B) {
	s, path := newSession(b, frame.Threads(1)), filepath.Join(b.TempDir(), "events.parquet")
	must(b, s.SQL(`SELECT text, parse_json(text) v FROM (
		SELECT to_json(named_struct('id', id, 'kind', 'click', 'at', timestamp_seconds(id), 'tags', array('a', 'b'),
			'user', named_struct('name', concat('user ', id % 1000), 'age', id % 90), 'price', id % 500 / 4)) text
		FROM range(1000000))`).Write().Parquet(b.Context(), path))
	for name, picks := range map[string]string{
		"json":    "sum(get_json_object(text, '$.id')::bigint), max(get_json_object(text, '$.user.name')), sum(get_json_object(text, '$.price')::double)",
		"variant": "sum(v:id::bigint), max(v:user.name::string), sum(v:price::double)",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, s.Exec(b.Context(), "SELECT "+picks+" FROM parquet.`"+path+"`"))
			}
		})
	}
}

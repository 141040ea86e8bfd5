package json_test

import (
	"testing"

	"github.com/glintdf/glint/io/internal/formattest"
)

func TestVariants(t *testing.T) {
	const file = `{"v": {'b': 12345678901234567890.5, "a": [NaN, "\u00e9"]}}` + "\n" + `{"v": null}` + "\n{}\n" + `{"v": "1"}`
	formattest.Run(t, "json", []formattest.Case{
		{Name: "a field", File: file, Schema: "v variant", Want: "v variant\n" + `{"a":["NaN","é"],"b":12345678901234567890.5}` + "\nnull\nNULL\n\"1\""},
		{
			Name: "whole records", File: `{"a": 1}` + "\n[2]\n" + `{"b": {}}`, Options: formattest.Options{"singleVariantColumn": "event"},
			Want: "event variant\n" + `{"a":1}` + "\n[2]\n" + `{"b":{}}`,
		},
		{Name: "a name twice", File: `{"v": {"a": 1, "a": 2}}`, Schema: "v variant", Error: "cannot be a variant"},
	})
}

package xmlcodec

import (
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

// FuzzInferredTypesFit checks that a record is read without a fault as the type that was inferred from it.
func FuzzInferredTypesFit(f *testing.F) {
	f.Add(`<r id="7"><n>1</n><n>2.5</n><s><d>2020-01-02</d>text<e/></s></r>`)
	f.Add(`<?xml version="1.0"?><!-- c --><r><![CDATA[<x>]]>&amp;<a:b>true</a:b></r>`)
	options := ReadOptions(io.NewOptions(nil), temporal.UTC)
	f.Fuzz(func(t *testing.T, record string) {
		inferred, err := Infer(record, options)
		if err != nil {
			return
		}
		decoder := NewDecoder(inferred, options, textcodec.Tolerance{Mode: textcodec.FailFast})
		if _, err := decoder.Decode(nil, columnar.TextScalar(columnar.String, record)); err != nil {
			t.Errorf("as %v: %v", inferred, err)
		}
	})
}

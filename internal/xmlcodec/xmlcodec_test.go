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

// FuzzDocumentsKeepTheirText checks that walking a document visits the same text as reading it from end to end.
func FuzzDocumentsKeepTheirText(f *testing.F) {
	f.Add(`<r b="1" a="2">x<e k="3"/><!-- c --><e>y<![CDATA[<]]><p:e>z</p:e></e> </r>`)
	path, err := CompilePath("//text()", "string")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		document, err := ParseDocument(text)
		if err != nil {
			return
		}
		pieces, err := path.Select(document)
		var got string
		for _, piece := range pieces {
			got += *piece
		}
		if want := (&cursor{nodes: document}).Value(); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

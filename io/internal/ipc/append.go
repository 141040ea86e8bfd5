package ipc

import (
	"context"
	"errors"
	"fmt"
	stdio "io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/arrowmeta"
)

// NewAppender implements files.Appending, by writing the old rows again under the old file's own schema, with its
// units, zones and metadata. It refuses a file of which anything would be lost.
func (e Encoding) NewAppender(ctx context.Context, w stdio.Writer, columns columnar.Schema, old files.File) (files.Writer, error) {
	p, err := inspect(ctx, old, nil)
	if err != nil {
		return nil, err
	}
	if p.hasNotes {
		return nil, errors.New("its batches or its footer have metadata that Glint does not write; append to a folder instead")
	}
	fields := slices.Clone(p.arrowSchema.Fields())
	for i, field := range fields {
		if fields[i].Type = arrowconv.Writable(field.Type); fields[i].Type == nil || hasShortDecimal(p.fields[i]) {
			return nil, fmt.Errorf("its column `%s` has a type that Glint does not write; append to a folder instead", field.Name)
		}
	}
	e.Stream = p.isStream
	out, err := e.newWriter(w, columns, arrow.NewSchema(fields, new(p.arrowSchema.Metadata())))
	if err != nil {
		return nil, err
	}
	return out, files.CopyRows(ctx, out, columns, p, old)
}

func hasShortDecimal(field arrowmeta.Field) bool {
	return isShortDecimal(field) || slices.ContainsFunc(field.Children, hasShortDecimal)
}

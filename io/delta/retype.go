package delta

import (
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
)

// OutdatedFiles implements table.Retyping. It reads the files' footers, since those from before a field came need not change.
func (tx *transaction) OutdatedFiles(ctx context.Context) (outdated []table.DataFile, _ error) {
	next := storedFields(tx.schema.Data())
	if tx.base == nil || !hasOutdatedText(storedFields(tx.base.schema.Data()), next) {
		return nil, nil
	}
	for file, err := range tx.base.Files(ctx, nil) {
		if err != nil {
			return nil, err
		}
		rows, err := tx.openParquet(ctx, file, nil)
		if err != nil {
			return nil, damaged(file.Path, err)
		}
		if hasOutdatedText(rows.Schema(), next) {
			outdated = append(outdated, file)
		}
	}
	return outdated, nil
}

// hasOutdatedText reports whether a field, at any depth, is text in the old fields and something else in the next.
func hasOutdatedText(old, next columnar.Schema) bool {
	return slices.ContainsFunc(old, func(field columnar.Field) bool {
		i := slices.IndexFunc(next, func(f columnar.Field) bool { return strings.EqualFold(f.Name, field.Name) })
		if i < 0 {
			return false
		}
		if field.Type.Kind == columnar.KindString {
			return next[i].Type.Kind != columnar.KindString
		}
		return hasOutdatedText(field.Type.Children(), next[i].Type.Children())
	})
}

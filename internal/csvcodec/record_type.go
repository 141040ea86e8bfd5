package csvcodec

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
)

// InferText returns the struct that one record stands for, as schema_of_csv does.
func InferText(text string, options Options) *columnar.Type {
	var fields []columnar.Field
	if rows := newSample([]byte(text+"\n"), true, &options).rows; len(rows) > 0 {
		for i, field := range rows[0].Fields {
			t := options.TypeOf([]string{string(field.Text)}, columnar.Int, columnar.BigInt)
			fields = append(fields, columnar.Field{Name: fmt.Sprint("_c", i), Type: t})
		}
	}
	return columnar.Struct(fields...)
}

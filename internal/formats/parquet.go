package formats

import (
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/parquet"
)

func readParquet(*io.Options, *temporal.Zone) files.Format { return parquet.Format{} }

func writeParquet(o *io.Options, _ *temporal.Zone, _ string) files.Encoding {
	return parquet.Encoding{
		Compression:  o.OneOf("compression", "snappy", parquet.Compressions()...),
		RowGroupRows: o.Int("rowGroupRows", 0, 1, 1<<26),
	}
}

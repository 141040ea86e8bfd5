package formats

import (
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/ipc"
)

func readArrow(*io.Options, *temporal.Zone) files.Format { return ipc.Format{} }

func writeArrow(o *io.Options, _ *temporal.Zone, path string) files.Encoding {
	return ipc.Encoding{
		Stream:      o.Bool("stream", strings.HasSuffix(path, ".arrows")),
		Compression: o.OneOf("compression", "none", "none", "uncompressed", "lz4", "zstd"),
	}
}

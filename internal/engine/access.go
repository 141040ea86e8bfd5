package engine

import (
	"io/fs"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/formats"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// Every path that SQL or a catalog names is read through disk and written through
// fileSink. Only the warehouse's own files are not.

func (e *Engine) disk() fs.FS { return files.Disk{} }

func (e *Engine) fileSink(settings *config.Settings, to Destination) (io.Sink, error) {
	return formats.Sink(settings, to.Format, to.Target, to.Options)
}

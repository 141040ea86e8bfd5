package engine

import (
	"io/fs"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
)

// Every path that SQL or a catalog names is read through disk and written through
// fileSink. Only the warehouse's own files are not.

func (e *Engine) disk() fs.FS {
	if e.Folders != nil {
		return e.Folders
	}
	return files.Disk{}
}

func (e *Engine) fileSink(settings *config.Settings, to Destination) (_ io.Sink, err error) {
	if e.Folders != nil {
		if to.Target, err = e.Folders.Target(to.Target); err != nil {
			return nil, err
		}
	}
	return formats.Sink(settings, to.Format, to.Target, to.Options)
}

package files

import (
	"cmp"
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"os"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A Target says where a write goes.
type Target struct {
	// Path is one file if it has an extension, and otherwise a folder. Whatever is
	// already there keeps its kind, and a trailing slash always means a folder.
	Path string
	// Within, unless empty, is a folder around Path that the write cannot leave by any link. Both must be absolute.
	Within string
	// Writer, unless nil, takes the bytes of one file instead. It is not closed.
	Writer stdio.Writer
	// Folder makes Path a folder whatever its name.
	Folder bool
	// PartitionBy names the columns that become name=value folders.
	PartitionBy []string
	Mode        io.Mode
	// OnlyWrittenPartitions makes an overwrite keep the partitions that get no rows.
	OnlyWrittenPartitions bool
	// Zone is that of timestamps in folders' names; nil is UTC.
	Zone *temporal.Zone
	// MostHeld and Threads are as in WriteOptions.
	MostHeld int64
	Threads  int
	// Stores, unless nil, finds the Store of a Path that is a URL. The pieces
	// of its files wait in SpoolDir, by default the system's temporary folder.
	Stores   Stores
	SpoolDir string
	// URLSafeFolders percent-encodes all in the names of partitions' folders that a URL would.
	URLSafeFolders bool
	// StageDir, unless empty, is where a Staging keeps its files instead of inside Path. They cannot then be
	// put in place, but must be moved from their LocalPath.
	StageDir string
}

var errNotFolder = errors.New("it is a file, and a folder is needed")

// stat returns nil if nothing is at the path.
func (t *Target) stat(ctx context.Context) (info fs.FileInfo, err error) {
	if IsURL(t.Path) {
		m, name, locateErr := locateObject(*t)
		if locateErr != nil {
			return nil, locateErr
		}
		var object Object
		object, err = m.Stat(ctx, name)
		info = objectInfo{object}
	} else {
		info, err = os.Stat(t.Path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// failed names the target in an error that does not yet have a condition.
func (t *Target) failed(err error) error {
	if errors.Is(err, fs.ErrExist) && !isExplained(err) {
		return sqlerr.New(sqlerr.PathAlreadyExists, "Path %s already exists. To replace it, write in the mode overwrite: Mode(frame.Overwrite).", t.Path)
	}
	return CannotWrite(cmp.Or(t.Path, "the output"), err)
}

// CannotWrite names what was being written in an error that does not yet have a condition.
func CannotWrite(name string, err error) error {
	if err == nil || isExplained(err) {
		return err
	}
	return sqlerr.New(sqlerr.WriteFailed, "Cannot write %s: %w.", name, err)
}

// Explaining returns an encoder whose errors are those of CannotWrite.
func Explaining(name string, encoder io.Encoder) io.Encoder { return explainingEncoder{encoder, name} }

type explainingEncoder struct {
	io.Encoder
	name string
}

func (e explainingEncoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	return CannotWrite(e.name, e.Encoder.Append(a, batch))
}

func (e explainingEncoder) Seal(a *columnar.Arena) error {
	return CannotWrite(e.name, e.Encoder.Seal(a))
}

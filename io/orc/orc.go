// Package orc reads Apache ORC files. Importing it adds the format "orc", also for Hive's tables:
//
//	import _ "github.com/glintdf/glint/io/orc"
//
//	orders := session.Read().Load("orc", "orders/")
package orc

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/orc/internal/decode"
	"github.com/glintdf/glint/io/orc/internal/meta"
)

// Format is the format orc, for a program that gives it to one session with frame.Format.
var Format = formats.Format{Extensions: []string{".orc"}, Read: newFormat}

func init() { formats.Register("orc", Format) }

func newFormat(options *io.Options, zone *temporal.Zone) files.Format {
	options.Lookup("compression") // a table may have it for its writers; each file says its own
	return format{zone}
}

type format struct{ zone *temporal.Zone }

// A part is a file's footer.
type part struct {
	format
	footer *meta.Footer
	root   *decode.Node
}

// Inspect reads a file's footer.
func (f format) Inspect(_ context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	if file.Size == 0 { // Hive leaves one for each empty bucket
		return &part{f, &meta.Footer{}, &decode.Node{Type: columnar.Struct()}}, nil
	}
	footer, err := meta.ReadFooter(file, file.Size)
	if err != nil {
		return nil, err
	}
	root, err := decode.ParseSchema(file, footer, given)
	if err != nil {
		return nil, err
	}
	return &part{f, footer, root}, nil
}

func (p *part) Schema() columnar.Schema { return p.root.Type.Fields }

// statisticsOf returns a column's among those of a file or a stripe, which may be too few.
func statisticsOf(node *decode.Node, all []meta.Statistics) meta.Statistics {
	if node.ID >= len(all) {
		return nil
	}
	return all[node.ID]
}

package engine

import (
	"context"

	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// RunStatement runs a statement and returns its result.
func (e *Engine) RunStatement(_ context.Context, s logical.Statement) (*memtable.Table, error) {
	return nil, sqlerr.New(sqlerr.Unsupported, "%s is not supported.", s)
}

// Package delta reads and writes the tables of Delta Lake. Importing it adds the format delta:
//
//	import _ "github.com/glintdf/glint/io/delta"
//
//	orders := frame.ReadDelta("s3://shop/orders")
//
// A table is Parquet files, and a log whose commits say which of them count. The log's format is in Delta's PROTOCOL.md.
package delta

import (
	"context"
	"errors"
	"strings"

	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const formatName = "delta"

func init() {
	formats.Register(formatName, formats.Format{Read: parquet.NewFormat, Write: parquet.NewEncoding, Table: open})
}

// A deltaTable is the table.Table in a folder.
type deltaTable struct {
	access   *formats.Access
	location string // with forward slashes
}

func open(access *formats.Access, location string) table.Table {
	return &deltaTable{access, strings.TrimSuffix(location, "/")}
}

// damaged names a file of the log in an error that has no condition yet.
func damaged(path string, cause error) error {
	if _, explained := errors.AsType[*sqlerr.Error](cause); cause == nil || explained || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return sqlerr.New("DELTA_LOG_DAMAGED", "Cannot use %s of a Delta table: %w.", path, cause)
}

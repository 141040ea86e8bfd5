// Package iceberg reads the tables of Apache Iceberg. Importing it adds the format iceberg:
//
//	import _ "github.com/glintdf/glint/io/iceberg"
//
//	orders := frame.ReadIceberg("s3://shop/orders")
//
// A table is a tree of files that never change:
//
//	metadata file     JSON: the schemas, the partition specs and the snapshots     metadata.go
//	  manifest list   Avro: one snapshot's manifests                               manifest_list.go
//	    manifest      Avro: data files or delete files, with their statistics      manifest.go
//
// The terms and the field ids are those of Iceberg's table specification.
package iceberg

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// FormatName is the format's name in SQL and in catalogs.
const FormatName = "iceberg"

func init() { formats.Register(FormatName, formats.Format{Read: newDataFormat, Table: open}) }

// An icebergTable is the table.Table of a folder or of a metadata file.
type icebergTable struct {
	access   *formats.Access
	location string // with forward slashes
}

func open(access *formats.Access, location string) table.Table {
	return &icebergTable{access, strings.TrimSuffix(location, "/")}
}

func (t *icebergTable) Begin(_ context.Context, _ table.Snapshot, operation table.Operation) (table.Transaction, error) {
	return nil, readOnly(operation)
}

// Restore implements table.Versioned.
func (*icebergTable) Restore(context.Context, table.At) error { return readOnly(table.Restore) }

// Vacuum implements table.Versioned.
func (*icebergTable) Vacuum(context.Context, *time.Duration) (int, error) {
	return 0, readOnly(table.Vacuum)
}

func readOnly(operation table.Operation) error {
	return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "Iceberg tables can be read but not written, so %s is refused.", operation)
}

func unsupported(path, feature string) error {
	return sqlerr.New("ICEBERG_UNSUPPORTED_FEATURE", "%s uses %s, which is not supported.", path, feature)
}

// damaged names a file of the tree in an error that has no condition yet.
func damaged(path string, cause error) error {
	_, explained := errors.AsType[*sqlerr.Error](cause)
	if cause == nil || explained || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return sqlerr.New("ICEBERG_METADATA_DAMAGED", "Cannot use %s of an Iceberg table: %w.", path, cause)
}

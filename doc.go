// Package glint is Spark SQL's engine as a plain Go library: data frames and SQL over Parquet, JSON, CSV and Go
// values, on data larger than memory, with no JVM, cgo or server.
//
// This package holds no code. Programs import two others:
//
//   - [github.com/glintdf/glint/frame] reads, transforms and writes data frames, and runs SQL.
//   - [github.com/glintdf/glint/expr] builds the expressions that they filter and aggregate by.
//
// A query takes one way through the rest, whether it was chained or written in SQL:
//
//	DataFrame calls ─┐
//	                 ├─> logical ─> optimizer ─> physical ─> columnar batches
//	SQL text ─> sql ─┘                           shuffle, io
package glint

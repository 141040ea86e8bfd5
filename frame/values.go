package frame

import (
	"reflect"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
)

// FromStructs is Session.FromStructs in the default session.
func FromStructs(rows any) *DataFrame { return Default().step().fromStructs(rows) }

// FromColumns is Session.FromColumns in the default session.
func FromColumns(namesAndSlices ...any) *DataFrame {
	return Default().step().fromColumns(namesAndSlices)
}

// Range is Session.Range in the default session.
func Range(start, end int64) *DataFrame { return Default().step().sequence(start, end) }

// FromTable is Session.FromTable in the default session.
func FromTable(name string, table io.Table) *DataFrame {
	return Default().step().fromTable(name, table)
}

// FromStructs copies a slice of structs, or of pointers to them. Each exported field is a column, named by its `glint`
// tag, else its `json` or `parquet` tag, else its own name. A nil pointer, slice or map is a null. docs/types.md lists the types.
func (s *Session) FromStructs(rows any) *DataFrame { return s.step().fromStructs(rows) }

// FromColumns copies slices of equal length, each after its column's name:
//
//	session.FromColumns("city", []string{"Lyon", "Kobe"}, "people", []int{522_000, 1_500_000})
func (s *Session) FromColumns(namesAndSlices ...any) *DataFrame {
	return s.step().fromColumns(namesAndSlices)
}

// Range returns the numbers from start to end-1, in a column named id.
func (s *Session) Range(start, end int64) *DataFrame { return s.step().sequence(start, end) }

// FromTable reads a table of package sqldb, or a data source of the program's own. The name shows in plans.
func (s *Session) FromTable(name string, table io.Table) *DataFrame {
	return s.step().fromTable(name, table)
}

func (s *step) fromTable(name string, table io.Table) *DataFrame {
	if table == nil {
		s.refuse("The table is nil.")
		return s.frame(nil)
	}
	return s.frame(logical.NewScan(name, table))
}

func (s *step) sequence(start, end int64) *DataFrame {
	return s.frame(&logical.TableFunction{Call: &expr.Invoke{Name: "range", Args: []expr.Expr{s.value(start), s.value(end)}, Origin: s.origin}})
}

func (s *step) fromStructs(rows any) *DataFrame {
	slice := reflect.ValueOf(rows)
	if slice.Kind() != reflect.Slice || !govalue.IsRecord(slice.Type().Elem()) {
		s.refuse("FromStructs needs a slice of structs, not a %T.", rows)
		return s.frame(nil)
	}
	typ, vectors := s.encode("", slice)
	if s.err != nil {
		return s.frame(nil)
	}
	return s.frame(scanOfStructs("structs", typ, vectors))
}

// scanOfStructs reads the fields of structs as columns. Each vector is a morsel.
func scanOfStructs(name string, typ *columnar.Type, vectors []*columnar.Vector) logical.Plan {
	batches := make([]*columnar.Batch, len(vectors))
	for i, v := range vectors {
		batches[i] = &columnar.Batch{Len: v.Len}
		for field := range typ.Fields {
			batches[i].Columns = append(batches[i].Columns, v.Field(nil, field))
		}
	}
	return logical.NewScan(name, memtable.New(typ.Fields, batches...))
}

func (s *step) fromColumns(args []any) *DataFrame {
	var schema columnar.Schema
	var batches []*columnar.Batch
	if len(args) == 0 || len(args)%2 == 1 {
		s.refuse("FromColumns needs pairs of a name and a slice, but has %d arguments.", len(args))
	}
	for i := 0; i < len(args) && s.err == nil; i += 2 {
		name, isName := args[i].(string)
		slice := reflect.ValueOf(args[i+1])
		if !isName || slice.Kind() != reflect.Slice {
			s.refuse("FromColumns needs pairs of a name and a slice, not a %T and a %T.", args[i], args[i+1])
			break
		}
		if want := reflect.ValueOf(args[1]).Len(); slice.Len() != want {
			s.refuse("The column `%s` has %d rows, but `%s` has %d.", name, slice.Len(), args[0], want)
			break
		}
		typ, vectors := s.encode(name, slice)
		schema = append(schema, columnar.Field{Name: name, Type: typ})
		for j, v := range vectors {
			if j == len(batches) {
				batches = append(batches, &columnar.Batch{Len: v.Len})
			}
			batches[j].Columns = append(batches[j].Columns, v)
		}
	}
	return s.frame(logical.NewScan("columns", memtable.New(schema, batches...)))
}

// encode copies a slice into one vector for each morsel.
func (s *step) encode(column string, slice reflect.Value) (*columnar.Type, []*columnar.Vector) {
	encoder, err := govalue.NewEncoder(slice.Type().Elem())
	if err != nil {
		s.check(err)
		return nil, nil
	}
	vectors, err := encoder.EncodeAll(slice, memtable.MorselRows, config.Threads.Get(s.session.engine.Settings()))
	if err != nil {
		s.check(govalue.Within(err, column, 0))
		return nil, nil
	}
	return encoder.Type, vectors
}

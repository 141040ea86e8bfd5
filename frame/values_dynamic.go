package frame

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
)

// FromMaps is Session.FromMaps in the default session.
func FromMaps(rows []map[string]any) *DataFrame { return Default().step().fromMaps(rows) }

// FromRows is Session.FromRows in the default session.
func FromRows(schema any, rows [][]any) *DataFrame { return Default().step().fromRows(schema, rows) }

// FromMaps copies rows such as those of decoded JSON. Each key is a column, in alphabetical order, and null in the rows
// that lack it. Its values must have one Go type or all be numbers. An inner map[string]any is a struct, and a []any an array.
func (s *Session) FromMaps(rows []map[string]any) *DataFrame { return s.step().fromMaps(rows) }

// FromRows copies rows of values and casts them to a schema, given as a columnar.Schema or in SQL. A number that would be
// rounded is an error.
//
//	session.FromRows("id int, born date", [][]any{{1, "1815-12-10"}, {2, nil}})
func (s *Session) FromRows(schema any, rows [][]any) *DataFrame {
	return s.step().fromRows(schema, rows)
}

func (s *step) fromMaps(rows []map[string]any) *DataFrame {
	if !slices.ContainsFunc(rows, func(row map[string]any) bool { return len(row) > 0 }) {
		s.refuse("FromMaps needs a key to make a column of. FromRows makes an empty frame.")
		return s.frame(nil)
	}
	return s.frame(s.scanOfRecords("maps", boxed(rows), nil))
}

func (s *step) fromRows(given any, rows [][]any) *DataFrame {
	schema := s.schema(given)
	if len(schema) == 0 {
		s.refuse("FromRows needs a schema with a column.")
		return s.frame(nil)
	}
	items := make([]expr.Expr, len(schema))
	for i, f := range schema {
		items[i] = &expr.Alias{Input: &expr.Cast{Input: s.exactly(f.Name), To: f.Type, Origin: s.origin}, Name: f.Name}
	}
	return s.frame(&logical.Project{Items: items, Input: s.scanOfRecords("rows", boxed(rows), columnar.Struct(schema...))})
}

// schema reads an argument that is a columnar.Schema, its spelling in SQL, or nil.
func (s *step) schema(given any) columnar.Schema {
	switch given := given.(type) {
	case nil:
	case columnar.Schema:
		return slices.Clone(given)
	case string:
		schema, err := ddl.ParseSchema(given)
		s.check(err)
		return schema
	default:
		s.refuse("A schema is a columnar.Schema or a string, not a %T.", given)
	}
	return nil
}

func (s *step) scanOfRecords(name string, records []any, want *columnar.Type) logical.Plan {
	v, err := govalue.EncodeAny(records, want)
	if err != nil {
		s.check(err)
		return nil
	}
	var morsels []*columnar.Vector
	for from := 0; from < v.Len; from += memtable.MorselRows {
		morsels = append(morsels, v.Slice(nil, from, min(from+memtable.MorselRows, v.Len)).Clone())
	}
	return scanOfStructs(name, v.Type, morsels)
}

func boxed[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

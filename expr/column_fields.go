package expr

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// WithField returns a struct with a field added or replaced. Dots in the name lead into inner structs, and through
// arrays into each of their structs. A null struct stays null.
//
//	expr.Col("user").WithField("address.zip", "75001")
func (c Column) WithField(name string, value ColumnOrValue) Column {
	origin := sqlerr.Caller(1)
	return c.editFields("with_field", origin, name, func(fields []field, name string, args []Expr) []field {
		replaced := false
		for i := range fields {
			if strings.EqualFold(fields[i].name, name) {
				fields[i].value = args[0]
				replaced = true
			}
		}
		if replaced {
			return fields
		}
		return append(fields, field{name: name, value: args[0]})
	}, Unaliased(ToValue(value, origin)))
}

// DropFields returns a struct without the fields, which are named as for WithField. It passes over those that do not exist.
func (c Column) DropFields(names ...string) Column {
	origin := sqlerr.Caller(1)
	for _, name := range names {
		c = c.editFields("drop_field", origin, name, func(fields []field, name string, _ []Expr) []field {
			return slices.DeleteFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) })
		})
	}
	return c
}

// WithFieldRenamed returns a struct in which a field, named as for WithField, has another name and the same place.
func (c Column) WithFieldRenamed(from, to string) Column {
	return c.editFields("rename_field", sqlerr.Caller(1), from, func(fields []field, name string, _ []Expr) []field {
		for i := range fields {
			if strings.EqualFold(fields[i].name, name) {
				fields[i].name = to
			}
		}
		return fields
	})
}

// A field is one field of a struct that is being rebuilt.
type field struct {
	name  string
	value Expr
}

// A fieldEdit changes the fields of the struct that has, or is to have, the named one.
type fieldEdit func(fields []field, name string, args []Expr) []field

func (c Column) editFields(title string, origin *sqlerr.Origin, name string, edit fieldEdit, args ...Expr) Column {
	path := ParseColumnName(name, origin).Parts
	return Column{&Macro{
		Name: title, Args: slices.Concat([]Expr{Unaliased(c.Expr()), StringLiteral(name)}, args), Origin: origin,
		Expand: func(args []Expr, types []*columnar.Type) (Expr, error) {
			editor := structEditor{edit: edit, args: args[2:], origin: origin}
			return editor.rebuild(args[0], types[0], path)
		},
	}}
}

type structEditor struct {
	edit   fieldEdit
	args   []Expr
	origin *sqlerr.Origin
}

// rebuild returns a value with the edit applied at the end of a path within it.
func (e structEditor) rebuild(value Expr, t *columnar.Type, path []string) (_ Expr, err error) {
	if t.Kind == columnar.KindArray {
		each := lambda(e.origin, 1, func(element []Column) Column {
			var rebuilt Expr
			rebuilt, err = e.rebuild(element[0].node, t.Elem, path)
			return Column{rebuilt}
		})
		return e.call("transform", value, each), err
	}
	if t.Kind != columnar.KindStruct {
		return nil, sqlerr.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "Cannot change the field `%s` of a value of type %s, which is not a struct.", path[0], t)
	}
	fields, err := e.editedFields(value, t.Fields, path)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		return nil, sqlerr.New(sqlerr.DatatypeMismatch+".CANNOT_DROP_ALL_FIELDS", "`%s` is the last field of its struct. Drop the struct instead.", path[0])
	}
	var namesAndValues []Expr
	for _, f := range fields {
		namesAndValues = append(namesAndValues, StringLiteral(f.name), f.value)
	}
	return e.call("when", e.call("isnotnull", value), e.call("named_struct", namesAndValues...)), nil
}

func (e structEditor) editedFields(record Expr, schema columnar.Schema, path []string) (_ []field, err error) {
	fields := make([]field, len(schema))
	names := schema.Names()
	for i, f := range schema {
		fields[i] = field{name: f.Name, value: &Subscript{Input: record, Key: StringLiteral(f.Name), Origin: e.origin}}
	}
	// As for columns, dots are part of a name if a field is spelled so.
	whole := strings.Join(path, ".")
	if len(path) == 1 || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, whole) }) {
		return e.edit(fields, whole, e.args), nil
	}
	found := false
	for i, f := range schema {
		if strings.EqualFold(f.Name, path[0]) && err == nil {
			fields[i].value, err = e.rebuild(fields[i].value, f.Type, path[1:])
			found = true
		}
	}
	if !found {
		return nil, sqlerr.New("FIELD_NOT_FOUND", "The struct has no field named `%s`.%s", path[0], sqlerr.Suggest(path[0], names))
	}
	return fields, err
}

func (e structEditor) call(name string, args ...Expr) Expr {
	return &Invoke{Name: name, Args: args, Origin: e.origin}
}

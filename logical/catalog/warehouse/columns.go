package warehouse

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
)

// Each column and nested field of a managed table has an id and a name in its files, which never change. Until a
// table is altered, the ids count the fields from 1 and the names are the columns' own, so its record omits both.

type columnRecord struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Comment  string `json:"comment,omitempty"`
	Inferred bool   `json:"inferred,omitempty"`

	// The rest came with version 2.
	NotNull bool          `json:"notNull,omitempty"`
	Default string        `json:"default,omitempty"`
	Initial *string       `json:"initial,omitempty"`
	Stored  *storedRecord `json:"stored,omitempty"`
}

// A storedRecord is a field as files have it.
type storedRecord struct {
	ID       int32          `json:"id"`
	Name     string         `json:"name"`
	Children []storedRecord `json:"children,omitempty"`
}

func recordOfStored(field columnar.Field) storedRecord {
	r := storedRecord{ID: field.ID, Name: field.Name}
	for _, child := range field.Type.Children() {
		r.Children = append(r.Children, recordOfStored(child))
	}
	return r
}

// field returns the stored form of a type.
func (r storedRecord) field(typ *columnar.Type) (columnar.Field, error) {
	children := slices.Clone(typ.Children())
	if len(children) != len(r.Children) || r.ID <= 0 {
		return columnar.Field{}, fmt.Errorf("the field %q does not fit the type %v", r.Name, typ)
	}
	for i, child := range r.Children {
		var err error
		if children[i], err = child.field(children[i].Type); err != nil {
			return columnar.Field{}, err
		}
	}
	return columnar.Field{Name: r.Name, Type: typ.WithChildren(children), ID: r.ID}, nil
}

// A fieldNumberer gives new fields their ids, and names that no earlier field had.
type fieldNumberer struct {
	last int32
	// namesTaken means that some field was dropped or renamed, so that files without ids may have any name.
	namesTaken bool
}

// complete numbers a field and those inside it, where they have no id or if all are to be renumbered.
func (n *fieldNumberer) complete(field columnar.Field, renumber, named bool) columnar.Field {
	if renumber = renumber || field.ID == 0; renumber {
		n.last++
		if field.ID = n.last; n.namesTaken && named {
			field.Name = fmt.Sprintf("%s_%d_%s", field.Name, field.ID, newID()[:6])
		}
	}
	children := slices.Clone(field.Type.Children())
	for i := range children {
		children[i] = n.complete(children[i], renumber, field.Type.Kind == columnar.KindStruct)
	}
	field.Type = field.Type.WithChildren(children)
	return field
}

func (n *fieldNumberer) completeAll(columns []table.Column) {
	for i := range columns {
		columns[i].Stored = n.complete(columns[i].StoredField(), false, true)
	}
}

// storedNames returns the stored name of every field, by id, if queries still know it by that name.
func storedNames(columns []table.Column) map[int32]string {
	names := map[int32]string{}
	var add func(logical, stored columnar.Field)
	add = func(logical, stored columnar.Field) {
		if strings.EqualFold(logical.Name, stored.Name) {
			names[stored.ID] = stored.Name
		}
		for i, child := range stored.Type.Children() {
			add(logical.Type.Children()[i], child)
		}
	}
	for i := range columns {
		add(columns[i].Field(), columns[i].StoredField())
	}
	return names
}

// freesAName reports whether a change of columns drops or renames a field.
func freesAName(before, after []table.Column) bool {
	kept := storedNames(after)
	for id := range storedNames(before) {
		if _, stays := kept[id]; !stays {
			return true
		}
	}
	return false
}

func recordOfColumn(c table.Column, withStored bool) columnRecord {
	r := columnRecord{Name: c.Name, Type: ddl.Spell(c.Type), Comment: c.Comment, Inferred: c.Inferred, NotNull: c.NotNull, Default: c.Default}
	if c.Length > 0 {
		r.Type = c.TypeName()
	}
	if c.Initial != nil {
		r.Initial = new(textOf(c.Initial))
	}
	if withStored {
		r.Stored = new(recordOfStored(c.Stored))
	}
	return r
}

func (r columnRecord) column() (table.Column, error) {
	c, err := catalog.ParseColumn(r.Name, r.Type, r.Comment)
	if err != nil {
		return c, err
	}
	c.Inferred, c.NotNull, c.Default = r.Inferred, r.NotNull, r.Default
	if r.Initial != nil {
		if c.Initial = valueOf(*r.Initial, c.Type); c.Initial == nil {
			return c, errors.New("the initial value of " + r.Name + " does not fit its type")
		}
	}
	if r.Stored != nil {
		c.Stored, err = r.Stored.field(c.Type)
	}
	return c, err
}

// textOf spells a value that is not null or nested.
func textOf(value *columnar.Vector) string { return display.Cast.Text(value, 0, temporal.UTC) }

// valueOf undoes textOf, or returns nil.
func valueOf(text string, typ *columnar.Type) *columnar.Vector {
	if typ.IsNested() {
		return nil
	}
	value, _ := files.ParseValues(columnar.TextScalar(columnar.String, text), typ, temporal.UTC)
	return value
}

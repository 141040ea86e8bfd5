package decode

import (
	"errors"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
)

// siblings are columns that have a value for each of the same rows.
type siblings []*column

func (s siblings) read(a *columnar.Arena, n int, selection []int32) ([]*columnar.Vector, error) {
	vectors := a.Vectors(len(s))
	for i, c := range s {
		var err error
		if vectors[i], err = c.read(a, n, selection); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (s siblings) skip(a *columnar.Arena, n int64) error {
	for _, c := range s {
		if err := c.skip(a, n); err != nil {
			return err
		}
	}
	return nil
}

func (s siblings) weigh(n int, limit int64) (sum int64, err error) {
	sum = int64(n)
	for _, c := range s {
		bytes, err := c.weigh(n, limit)
		if err != nil {
			return 0, err
		}
		if sum += bytes; sum > limit {
			break
		}
	}
	return sum, nil
}

type structs struct {
	typ    *columnar.Type
	fields siblings
}

// newStructs reads the fields that the column's type has. A name may be repeated, and then stands for the next field that has it.
func newStructs(c *column) *structs {
	stored := c.node.Type.Fields
	taken := make([]bool, len(stored))
	for _, field := range c.typ.Fields {
		for i := range stored {
			if stored[i].Name == field.Name && !taken[i] {
				c.children = append(c.children, newColumn(c.node.Children[i], field.Type))
				taken[i] = true
				break
			}
		}
	}
	return &structs{c.typ, c.children}
}

func (s *structs) open(source) ([]seeker, error) { return nil, nil }

func (s *structs) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	fields, err := s.fields.read(a, n, selection)
	if err != nil {
		return nil, err
	}
	if selection != nil {
		n = len(selection)
	}
	return columnar.NewStruct(a, s.typ, n, fields), nil
}

func (s *structs) skip(a *columnar.Arena, n int) error     { return s.fields.skip(a, int64(n)) }
func (s *structs) width() int64                            { return 0 }
func (s *structs) weigh(n int, limit int64) (int64, error) { return s.fields.weigh(n, limit) }

// lists reads arrays and maps.
type lists struct {
	typ     *columnar.Type
	lengths rle.Decoder[int64]
	// contents are the elements, or the keys and the values.
	contents siblings
}

func newLists(c *column) *lists {
	if c.node.Kind == meta.List {
		c.children = siblings{newColumn(c.node.Children[0], c.typ.Elem)}
	} else {
		entries := &column{node: &Node{Type: c.node.Type.Elem, Children: c.node.Children}, typ: c.typ.Elem}
		c.children = newStructs(entries).fields
	}
	return &lists{typ: c.typ, contents: c.children}
}

func (l *lists) open(s source) ([]seeker, error) {
	openIntegers(&l.lengths, s, meta.Length, rle.Unsigned)
	return []seeker{&l.lengths}, nil
}

func (l *lists) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	lengths, total, err := readLengths(&l.lengths, n)
	if err != nil {
		return nil, err
	}
	if total > math.MaxInt32 {
		return nil, errBadLength
	}
	offsets := columnar.Alloc[int32](a, n+1)
	offsets[0] = 0
	for i, length := range lengths {
		offsets[i+1] = offsets[i] + int32(length)
	}
	contents, err := l.contents.read(a, int(total), nil)
	if err != nil {
		return nil, err
	}
	if l.typ.Kind == columnar.KindArray {
		return selected(a, columnar.NewList(a, l.typ, offsets, contents[0]), selection), nil
	}
	if contents[0].Validity(a) != nil {
		return nil, errors.New("a map has a null key")
	}
	entries := columnar.NewStruct(a, l.typ.Elem, int(total), contents)
	return selected(a, columnar.NewList(a, l.typ, offsets, entries), selection), nil
}

func (l *lists) skip(a *columnar.Arena, n int) error {
	_, total, err := readLengths(&l.lengths, n)
	if err != nil {
		return err
	}
	return l.contents.skip(a, total)
}

func (l *lists) width() int64 { return 0 }

func (l *lists) weigh(n int, limit int64) (int64, error) {
	const offsetSize = 4
	total, err := peekLengths(&l.lengths, n)
	if err != nil {
		return 0, err
	}
	bytes, err := l.contents.weigh(int(total), limit)
	return int64(n)*offsetSize + bytes, err
}

// unionTag names the field that says which of a union's other fields has its value.
const unionTag = "tag"

// unions reads a struct of a tag and a field for each variant, of which only the tagged one is not null.
type unions struct {
	typ  *columnar.Type
	tags rle.Decoder[int8]
	// variants has nil for those that are not wanted.
	variants []*column
	// places has the variant of each of the type's fields, or -1 for the tag.
	places []int
}

func newUnions(c *column) *unions {
	u := &unions{typ: c.typ, variants: make([]*column, len(c.node.Children))}
	for _, field := range c.typ.Fields {
		variant := c.node.Type.Fields.Index(field.Name) - 1
		u.places = append(u.places, variant)
		if variant >= 0 {
			u.variants[variant] = newColumn(c.node.Children[variant], field.Type)
			c.children = append(c.children, u.variants[variant])
		}
	}
	return u
}

func (u *unions) open(s source) ([]seeker, error) {
	openBytes(&u.tags, s)
	return []seeker{&u.tags}, nil
}

func (u *unions) readTags(n int) ([]int8, error) {
	tags, err := u.tags.Read(n)
	for _, tag := range tags {
		if tag < 0 || int(tag) >= len(u.variants) {
			return nil, errors.New("a union's tag is out of range")
		}
	}
	return tags, err
}

func rowsTagged(a *columnar.Arena, tags []int8, variant int) []int32 {
	rows := columnar.Alloc[int32](a, len(tags))[:0]
	for row, tag := range tags {
		if int(tag) == variant {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (u *unions) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	tags, err := u.readTags(n)
	if err != nil {
		return nil, err
	}
	fields := a.Vectors(len(u.places))
	for i, variant := range u.places {
		if variant < 0 {
			fields[i] = columnar.Of(a, columnar.TinyInt, tags)
			continue
		}
		rows := rowsTagged(a, tags, variant)
		v, err := u.variants[variant].read(a, len(rows), nil)
		if err != nil {
			return nil, err
		}
		fields[i] = spread(a, v.Flatten(a), rows, n)
	}
	return selected(a, columnar.NewStruct(a, u.typ, n, fields), selection), nil
}

func (u *unions) skip(a *columnar.Arena, n int) error {
	tags, err := u.readTags(n)
	for variant, c := range u.variants {
		if c != nil && err == nil {
			err = c.skip(a, int64(len(rowsTagged(a, tags, variant))))
		}
	}
	return err
}

func (u *unions) width() int64 { return 0 }

func (u *unions) weigh(n int, limit int64) (int64, error) {
	var wanted siblings
	for _, c := range u.variants {
		if c != nil {
			wanted = append(wanted, c)
		}
	}
	return wanted.weigh(n, limit)
}

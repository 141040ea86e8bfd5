package xmlcodec

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
)

var (
	validName        = regexp.MustCompile(`^[\pL_:][\pL\pM\pN_:.-]*$`)
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

// An Encoder writes structs as elements. Null fields are left out. It serves one goroutine.
type Encoder struct {
	options Options
	binary  display.Style
	root    *column
	err     error
}

// A column is a flat vector, with those inside it.
type column struct {
	*columnar.Vector
	printer textcodec.Printer
	parts   []*column // a struct's fields, or a list's elements
}

// NewEncoder returns an encoder that writes binaries in a style, or as Show does if that is empty.
func NewEncoder(options Options, binary display.BinaryStyle) *Encoder {
	return &Encoder{options: options, binary: display.Show.WithBinary(binary)}
}

// Bind makes v the vector whose rows Append writes.
func (e *Encoder) Bind(a *columnar.Arena, v *columnar.Vector) { e.root = e.columnOf(a, v) }

func (e *Encoder) columnOf(a *columnar.Arena, v *columnar.Vector) *column {
	c := &column{Vector: v.Flatten(a), printer: textcodec.Printer{Formats: e.options.Formats}}
	c.printer.Bind(a, c.Vector)
	switch c.Type.Kind {
	case columnar.KindArray, columnar.KindMap:
		c.parts = []*column{e.columnOf(a, c.Elements(a))}
	case columnar.KindStruct:
		for _, field := range c.Children {
			c.parts = append(c.parts, e.columnOf(a, field))
		}
	default:
	}
	return c
}

// Append appends a row. It fails if the name of a field, or a map's key, cannot be that of an element.
func (e *Encoder) Append(dst []byte, row int) ([]byte, error) {
	e.err = nil
	dst = e.appendElement(dst, member{e.options.RowTag, e.root, row}, 0)
	return dst, e.err
}

// A member is a value that is not null, with the name that it is written under.
type member struct {
	name   string
	column *column
	row    int
}

// entries returns the places of a list's elements in its first part.
func (m member) entries() (from, to int) {
	offsets := m.column.Offsets
	return int(offsets[m.row] - offsets[0]), int(offsets[m.row+1] - offsets[0])
}

// members returns what is inside a nested value. An array among them gives one for each element.
func (e *Encoder) members(m member) (members []member) {
	add := func(name string, c *column, row int) {
		if !c.IsNull(row) {
			members = append(members, member{name, c, row})
		}
	}
	addRepeated := func(name string, c *column, row int) {
		if c.Type.Kind != columnar.KindArray || c.IsNull(row) {
			add(name, c, row)
			return
		}
		for i, end := (member{name, c, row}).entries(); i < end; i++ {
			add(name, c.parts[0], i)
		}
	}
	switch c := m.column; c.Type.Kind {
	case columnar.KindStruct:
		for i, field := range c.Type.Fields {
			addRepeated(field.Name, c.parts[i], m.row)
		}
	case columnar.KindMap:
		keys, values := c.parts[0].parts[0], c.parts[0].parts[1]
		for i, end := m.entries(); i < end; i++ {
			addRepeated(e.text(member{column: keys, row: i}), values, i)
		}
	default: // an array directly in an array
		addRepeated("item", c, m.row)
	}
	return members
}

func (e *Encoder) text(m member) string {
	if m.column.Type.Kind == columnar.KindBinary {
		return e.binary.Text(m.column.Vector, m.row, e.options.Zone)
	}
	return string(m.column.printer.Append(nil, m.row))
}

func (e *Encoder) checked(name string) string {
	if !validName.MatchString(name) {
		e.err = fmt.Errorf("%.100q cannot be a name in XML", name)
	}
	return name
}

func (e *Encoder) appendElement(dst []byte, m member, depth int) []byte {
	dst = append(append(dst, '<'), e.checked(m.name)...)
	if !m.column.Type.IsNested() {
		return fmt.Appendf(dst, ">%s</%s>", textEscaper.Replace(e.text(m)), m.name)
	}
	var content []member
	for _, inner := range e.members(m) {
		if name, ok := strings.CutPrefix(inner.name, e.options.AttributePrefix); ok && inner.name != e.options.ValueTag {
			dst = fmt.Appendf(dst, ` %s="%s"`, e.checked(name), attributeEscaper.Replace(e.text(inner)))
		} else {
			content = append(content, inner)
		}
	}
	if content == nil {
		return append(dst, "/>"...)
	}
	dst = append(dst, '>')
	for _, inner := range content {
		if inner.name == e.options.ValueTag {
			dst = append(dst, textEscaper.Replace(e.text(inner))...)
		} else {
			dst = e.appendElement(e.appendLine(dst, depth+1), inner, depth+1)
		}
	}
	if content[len(content)-1].name != e.options.ValueTag {
		dst = e.appendLine(dst, depth)
	}
	return fmt.Appendf(dst, "</%s>", m.name)
}

func (e *Encoder) appendLine(dst []byte, depth int) []byte {
	if e.options.Indent == "" {
		return dst
	}
	return append(append(dst, '\n'), strings.Repeat(e.options.Indent, depth)...)
}

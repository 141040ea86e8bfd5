// Package decode turns the streams of an ORC file's columns into vectors.
package decode

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
)

// A Node is a column of a file, at any depth.
type Node struct {
	ID       int
	Kind     meta.Kind
	Type     *columnar.Type
	Children []*Node
	// Unreadable, unless nil, fails a query that uses the column.
	Unreadable error
	// truncates allows dropping a timestamp's last digits, since the user stated its type.
	truncates bool
}

const deepestNesting = 200

var errBadTypes = errors.New("its types do not form a tree")

// ParseSchema returns a struct whose children are a file's columns. The stated schema may be nil.
func ParseSchema(file io.ReaderAt, footer *meta.Footer, stated columnar.Schema) (*Node, error) {
	p := schemaParser{file: file, footer: footer}
	var statedType *columnar.Type
	if stated != nil {
		statedType = columnar.Struct(stated...)
	}
	root, err := p.next(statedType, 0)
	if err != nil || root.Kind == meta.Struct {
		return root, err
	}
	return &Node{Kind: meta.Struct, Type: columnar.Struct(columnar.Field{Name: "value", Type: root.Type}), Children: []*Node{root}}, nil
}

type schemaParser struct {
	file   io.ReaderAt
	footer *meta.Footer
	nextID int
	// firstStripe is read only for a sample of timestamps.
	firstStripe once[*Stripe]
}

func (p *schemaParser) next(stated *columnar.Type, depth int) (*Node, error) {
	if p.nextID == len(p.footer.Types) {
		return nil, errBadTypes
	}
	if depth > deepestNesting {
		return nil, fmt.Errorf("its columns are nested more than %d deep", deepestNesting)
	}
	stored := &p.footer.Types[p.nextID]
	n := &Node{ID: p.nextID, Kind: stored.Kind}
	p.nextID++
	if slices.Contains(p.footer.Encrypted, uint64(n.ID)) {
		n.Unreadable = errors.New("it is encrypted")
	}
	names, err := childNames(stored, stated, depth)
	if err != nil {
		return nil, err
	}
	if stored.Kind == meta.List || stored.Kind == meta.Map {
		stated = rescale.StatedElement(stated)
	}
	fields := make(columnar.Schema, len(names))
	for i, id := range stored.Children {
		if id != uint64(p.nextID) || p.nextID == len(p.footer.Types) {
			return nil, errBadTypes
		}
		fieldID, _ := strconv.ParseInt(p.footer.Types[id].Attributes["iceberg.id"], 10, 32)
		fields[i].Name, fields[i].ID = names[i], int32(fieldID)
		statedChild := stated
		if stored.Kind != meta.List {
			statedChild = rescale.Stated(stated, fields[i], i)
		}
		child, err := p.next(statedChild, depth+1)
		if err != nil {
			return nil, err
		}
		fields[i].Type = child.Type
		n.Children = append(n.Children, child)
	}
	p.setType(n, stored, fields, stated)
	return n, nil
}

func childNames(stored *meta.Type, stated *columnar.Type, depth int) (names []string, err error) {
	const mostVariants = 128 // a tag is a byte
	switch stored.Kind {
	case meta.List:
		names = []string{"element"}
	case meta.Map:
		names = []string{"key", "value"}
	case meta.Union:
		for i := range min(len(stored.Children), mostVariants) {
			names = append(names, "field"+strconv.Itoa(i))
		}
	case meta.Struct:
		names = stored.Names
		// Columns that have ids may have moved since the file was written.
		if depth == 0 && stated != nil && areNumbered(names) && !slices.ContainsFunc(stated.Fields, func(f columnar.Field) bool { return f.ID != 0 }) {
			names = slices.Clone(names)
			for i := range min(len(names), len(stated.Fields)) {
				names[i] = stated.Fields[i].Name
			}
		}
	default:
	}
	if len(names) != len(stored.Children) {
		return nil, errBadTypes
	}
	return names, nil
}

// areNumbered recognises the columns of Hive before 2.0, which left their names to the metastore.
func areNumbered(names []string) bool {
	for i, name := range names {
		if name != "_col"+strconv.Itoa(i) {
			return false
		}
	}
	return true
}

var plainTypes = map[meta.Kind]*columnar.Type{
	meta.Boolean: columnar.Boolean, meta.Byte: columnar.TinyInt, meta.Short: columnar.SmallInt, meta.Int: columnar.Int, meta.Long: columnar.BigInt,
	meta.Float: columnar.Float, meta.Double: columnar.Double, meta.Date: columnar.Date,
	meta.String: columnar.String, meta.Varchar: columnar.String, meta.Char: columnar.String,
	meta.Binary: columnar.Binary, meta.Geometry: columnar.Binary, meta.Geography: columnar.Binary,
}

func (p *schemaParser) setType(n *Node, stored *meta.Type, children columnar.Schema, stated *columnar.Type) {
	switch stored.Kind {
	case meta.List:
		n.Type = columnar.Array(children[0].Type)
	case meta.Map:
		n.Type = columnar.Map(children[0].Type, children[1].Type)
	case meta.Struct:
		n.Type = columnar.Struct(children...)
	case meta.Union:
		n.Type = columnar.Struct(slices.Insert(children, 0, columnar.Field{Name: unionTag, Type: columnar.TinyInt})...)
	case meta.Decimal:
		n.Type = decimalType(stored)
	case meta.Timestamp, meta.Instant:
		if stated != nil && stated.IsTimestamp() {
			n.Type, n.truncates = stated, true
		} else {
			n.Type = columnar.TimestampOf(true, p.startsWithNanoseconds(n.ID))
		}
	case meta.Int, meta.Long:
		n.Type = annotatedType(stored)
	default:
		n.Type = plainTypes[stored.Kind]
	}
	if n.Type == nil {
		n.Type, n.Unreadable = columnar.Binary, errors.New("its type is not supported")
	}
}

// startsWithNanoseconds reports whether a column's first timestamps have digits below the microsecond,
// since a file does not declare their unit. It leaves any damage for a scan to report.
func (p *schemaParser) startsWithNanoseconds(id int) bool {
	const sampleSize = 4096
	if len(p.footer.Stripes) == 0 {
		return false
	}
	stripe, err := p.firstStripe.get(func() (*Stripe, error) { return OpenStripe(p.file, p.footer, p.footer.Stripes[0], nil) })
	if err != nil {
		return false
	}
	var fractions rle.Decoder[int64]
	openIntegers(&fractions, stripe.source(p.file, id), meta.Secondary, rle.Unsigned)
	sample, _ := fractions.Peek(sampleSize)
	return slices.ContainsFunc(sample, func(stored int64) bool { return nanosOf(stored)%1000 != 0 })
}

func decimalType(stored *meta.Type) *columnar.Type {
	switch {
	case stored.Precision == 0: // Hive 0.11 had no limits, and this is what Spark takes for them
		return columnar.Decimal(columnar.MaxPrecision, 10)
	case stored.Precision > columnar.MaxPrecision || stored.Scale > stored.Precision:
		return nil
	default:
		return columnar.Decimal(int(stored.Precision), int(stored.Scale))
	}
}

// annotatedType returns the type of integers, which Spark also uses for types that ORC lacks.
func annotatedType(stored *meta.Type) *columnar.Type {
	plain := plainTypes[stored.Kind]
	name, ok := stored.Attributes["spark.sql.catalyst.type"]
	if !ok {
		return plain
	}
	t, err := ddl.ParseType(name)
	if err != nil || t.Storage() != plain.Storage() {
		return plain
	}
	return t
}

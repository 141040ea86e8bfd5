package avro

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/rescale"
)

// Limits on a schema, with each use of a named type spelled out.
const (
	mostDepth = 200
	mostNodes = 100_000
)

// A wire is how a value is encoded.
type wire uint8

const (
	wireNull wire = iota
	wireBoolean
	wireInt
	wireLong
	wireFloat
	wireDouble
	wireBytes
	wireFixed
	wireEnum
	wireRecord
	wireArray
	wireMap
	wireUnion
)

// A node is one place in a file's schema: how its values are encoded, and the type that they are read as.
type node struct {
	wire wire
	typ  *columnar.Type
	// children are a record's fields, an array's items, a map's values or a union's branches.
	children []*node
	// hasMembers means that a union is read as a struct, with a field for each branch that is not null.
	hasMembers bool
	size       int // of a fixed
	scale      int // of a decimal in the file
	isDecimal  bool
	symbols    []string
	// factor turns a count of some unit of time into one of the type's.
	factor int64
}

// The properties of an int or a long that name a type which Avro lacks. Spark refuses other types than intervals in its own.
const sparkTypeKey, glintTypeKey = "spark.sql.catalyst.type", "glint.type"

// fieldIDKey is the property of a field that has its number in an Iceberg table.
const fieldIDKey = "field-id"

// A mapping turns a file's schema into nodes.
type mapping struct {
	named map[string]*avro.SchemaNode
	open  []string // the records that are being mapped
	nodes int
}

func fullName(s *avro.SchemaNode) string {
	if s.Namespace == "" || strings.Contains(s.Name, ".") {
		return s.Name
	}
	return s.Namespace + "." + s.Name
}

// resolve returns the definition of a type that is given by its name.
func (m *mapping) resolve(s *avro.SchemaNode) *avro.SchemaNode {
	switch s.Type {
	case "record", "error", "enum", "fixed":
		m.named[fullName(s)] = s
		return s
	}
	if len(m.open) > 0 && !strings.Contains(s.Type, ".") {
		enclosing := m.open[len(m.open)-1]
		if inScope := m.named[enclosing[:strings.LastIndexByte(enclosing, '.')+1]+s.Type]; inScope != nil {
			return inScope
		}
	}
	return cmp.Or(m.named[s.Type], s)
}

// node maps a schema. Stated is the type that the user gave to the place, or nil.
func (m *mapping) node(s *avro.SchemaNode, stated *columnar.Type, depth int) (*node, error) {
	if m.nodes++; m.nodes > mostNodes || depth > mostDepth {
		return nil, fmt.Errorf("its schema has over %d types, or nests them over %d deep", mostNodes, mostDepth)
	}
	switch s = m.resolve(s); s.Type {
	case "null":
		return &node{wire: wireNull, typ: columnar.Void}, nil
	case "boolean":
		return &node{wire: wireBoolean, typ: columnar.Boolean}, nil
	case "int":
		return integerNode(s, wireInt, columnar.Int, stated), nil
	case "long":
		return integerNode(s, wireLong, columnar.BigInt, stated), nil
	case "float":
		return &node{wire: wireFloat, typ: columnar.Float}, nil
	case "double":
		return &node{wire: wireDouble, typ: columnar.Double}, nil
	case "string":
		return &node{wire: wireBytes, typ: columnar.String}, nil
	case "enum":
		return &node{wire: wireEnum, typ: columnar.String, symbols: s.Symbols}, nil
	case "bytes", "fixed":
		return bytesNode(s, stated)
	case "array":
		items, err := m.node(s.Items, rescale.StatedElement(stated), depth+1)
		if err != nil {
			return nil, err
		}
		return arrayNode(items, stated), nil
	case "map":
		values, err := m.node(s.Values, rescale.Stated(rescale.StatedElement(stated), columnar.Field{Name: "value"}, 1), depth+1)
		if err != nil {
			return nil, err
		}
		return &node{wire: wireMap, typ: columnar.Map(columnar.String, values.typ), children: []*node{values}}, nil
	case "record", "error":
		return m.record(s, stated, depth)
	case "union":
		return m.union(s, stated, depth)
	}
	return nil, fmt.Errorf("its schema has the unknown type %q", s.Type)
}

// arrayNode reads an array of pairs as a map if that is stated. Iceberg stores maps so, since Avro's keys are strings.
func arrayNode(items *node, stated *columnar.Type) *node {
	n := &node{wire: wireArray, typ: columnar.Array(items.typ), children: []*node{items}}
	if stated != nil && stated.Kind == columnar.KindMap && items.wire == wireRecord && slices.Equal(items.typ.Fields.Names(), []string{"key", "value"}) {
		n.typ = &columnar.Type{Kind: columnar.KindMap, Elem: items.typ}
	}
	return n
}

func (m *mapping) record(s *avro.SchemaNode, stated *columnar.Type, depth int) (*node, error) {
	name := fullName(s)
	if slices.Contains(m.open, name) {
		return nil, fmt.Errorf("its record %s contains itself, which no column's type can", name)
	}
	m.open = append(m.open, name)
	defer func() { m.open = m.open[:len(m.open)-1] }()
	n, fields := &node{wire: wireRecord}, make(columnar.Schema, len(s.Fields))
	for i := range s.Fields {
		id, _ := s.Fields[i].Props[fieldIDKey].(int64)
		fields[i].Name, fields[i].ID = s.Fields[i].Name, int32(id)
		child, err := m.node(&s.Fields[i].Type, rescale.Stated(stated, fields[i], i), depth+1)
		if err != nil {
			return nil, err
		}
		fields[i].Type, n.children = child.typ, append(n.children, child)
	}
	n.typ = columnar.Struct(fields...)
	return n, nil
}

// union follows Spark: null only makes a value optional, int with long is a bigint, float with double is a double,
// and any other mix is a struct of member0, member1 and so on, of which one is not null.
func (m *mapping) union(s *avro.SchemaNode, stated *columnar.Type, depth int) (*node, error) {
	n := &node{wire: wireUnion, typ: columnar.Void}
	var members columnar.Schema
	for i := range s.Branches {
		branch, err := m.node(&s.Branches[i], stated, depth+1)
		if err != nil {
			return nil, err
		}
		if n.children = append(n.children, branch); branch.wire != wireNull {
			members = append(members, columnar.Field{Name: "member" + strconv.Itoa(len(members)), Type: branch.typ})
		}
	}
	are := func(narrow, wide *columnar.Type) bool {
		return len(members) == 2 && (members[0].Type == narrow && members[1].Type == wide || members[0].Type == wide && members[1].Type == narrow)
	}
	switch {
	case len(members) == 0:
	case len(members) == 1:
		n.typ = members[0].Type
	case are(columnar.Int, columnar.BigInt):
		n.typ = columnar.BigInt
	case are(columnar.Float, columnar.Double):
		n.typ = columnar.Double
	default:
		n.typ, n.hasMembers = columnar.Struct(members...), true
	}
	return n, nil
}

// A count is a logical type of an int or a long.
type count struct {
	name string
	wire wire
	typ  *columnar.Type
	unit time.Duration
}

// counts lists first, for each type, the logical type that it is written as.
var counts = []count{
	{"date", wireInt, columnar.Date, rescale.Day},
	{"timestamp-micros", wireLong, columnar.Timestamp, time.Microsecond},
	{"timestamp-millis", wireLong, columnar.Timestamp, time.Millisecond},
	{"timestamp-nanos", wireLong, columnar.TimestampNanos, time.Nanosecond},
	{"local-timestamp-micros", wireLong, columnar.TimestampNTZ, time.Microsecond},
	{"local-timestamp-millis", wireLong, columnar.TimestampNTZ, time.Millisecond},
	{"local-timestamp-nanos", wireLong, columnar.TimestampNTZNanos, time.Nanosecond},
	{"time-micros", wireLong, columnar.Time(6), time.Microsecond},
	{"time-millis", wireInt, columnar.Time(3), time.Millisecond},
}

// factor returns how many of its type's units the count's unit is.
func (c count) factor() int64 { return int64(c.unit / cmp.Or(rescale.Unit(c.typ), c.unit)) }

func integerNode(s *avro.SchemaNode, w wire, plain, stated *columnar.Type) *node {
	n := &node{wire: w, typ: plain, factor: 1}
	if stated != nil && stated.Kind == columnar.KindBigInt {
		return n
	}
	if i := slices.IndexFunc(counts, func(c count) bool { return c.name == s.LogicalType && c.wire == w }); i >= 0 {
		n.typ, n.factor = counts[i].typ, counts[i].factor()
	}
	for _, key := range []string{sparkTypeKey, glintTypeKey} {
		name, _ := s.Props[key].(string)
		t, err := ddl.ParseType(name)
		if err == nil && (t.Kind == n.typ.Kind || n.typ == plain && (t.IsInteger() || t.Kind == columnar.KindYearMonth || t.Kind == columnar.KindDayTime || t.Kind == columnar.KindTime)) {
			n.typ = t
		}
	}
	return n
}

func bytesNode(s *avro.SchemaNode, stated *columnar.Type) (*node, error) {
	const uuidSize, durationSize = 16, 12
	n := &node{wire: wireBytes, typ: columnar.Binary}
	if s.Type == "fixed" {
		n.wire, n.size = wireFixed, s.Size
	}
	switch {
	case s.LogicalType == "uuid" && n.size == uuidSize && (stated == nil || stated.Kind != columnar.KindBinary):
		n.typ = columnar.String
	case s.LogicalType == "duration" && n.size == durationSize && (stated == nil || stated.Kind != columnar.KindBinary):
		n.typ = columnar.CalendarInterval
	case s.LogicalType != "decimal" || s.Precision < 1 || s.Scale < 0 || s.Scale > s.Precision: // the specification says to ignore such an annotation
	case s.Precision > rescale.MaxDigits:
		return nil, fmt.Errorf("its schema has a decimal of over %d digits", rescale.MaxDigits)
	case s.Precision > columnar.MaxPrecision:
		n.typ, n.scale, n.isDecimal = rescale.DecimalType(s.Precision, s.Scale, stated), s.Scale, true
	default:
		n.typ, n.scale, n.isDecimal = columnar.Decimal(s.Precision, s.Scale), s.Scale, true
	}
	return n, nil
}

// valueColumn names the one column of a file whose values are not records.
const valueColumn = "value"

// rootOf returns the record whose fields are a file's columns. Given is the schema that the user stated, or nil.
func rootOf(text []byte, given columnar.Schema) (*node, error) {
	schema, err := avro.Parse(string(text), avro.WithLaxNames(nil))
	if err != nil {
		return nil, fmt.Errorf("its schema is not valid: %w", err)
	}
	root := schema.Root()
	if root.Type != "record" && root.Type != "error" {
		root = &avro.SchemaNode{Type: "record", Fields: []avro.SchemaField{{Name: valueColumn, Type: *root}}}
	}
	m := &mapping{named: map[string]*avro.SchemaNode{}}
	return m.node(root, columnar.Struct(given...), 0)
}

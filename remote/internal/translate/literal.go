package translate

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/remote/internal/pb"
)

// literal spells a constant. It casts those whose text alone would give another type.
func literal(value *columnar.Vector) string {
	cast := func(text string) string { return "CAST(" + text + " AS " + typeSQL(value.Type) + ")" }
	switch kind := value.Type.Kind; {
	case kind == columnar.KindVoid:
		return "NULL"
	case value.IsNull(0):
		return cast("NULL")
	case kind == columnar.KindTimestamp: // A local time can stand for two instants.
		return "TIMESTAMP '" + display.Cast.Text(value, 0, temporal.UTC) + "Z'"
	case kind == columnar.KindString && !utf8.ValidString(value.Text(0)):
		return fmt.Sprintf("CAST(X'%X' AS string)", value.Text(0))
	case kind == columnar.KindDecimal:
		text := display.Cast.Text(value, 0, temporal.UTC)
		if digits := strings.TrimLeft(strings.Replace(text, ".", "", 1), "-0"); max(len(digits), value.Type.Scale, 1) != value.Type.Precision {
			return cast(text + "BD")
		}
	case kind == columnar.KindStruct:
		var args []string
		for i, field := range value.Type.Fields {
			args = append(args, literal(columnar.TextScalar(columnar.String, field.Name)), literal(value.Field(nil, i).Scalar(0)))
		}
		return "named_struct(" + strings.Join(args, ", ") + ")"
	case kind == columnar.KindArray:
		return cast("array(" + elements(value) + ")")
	case kind == columnar.KindMap:
		return cast("map(" + elements(value) + ")")
	}
	return display.Literal(value, 0, temporal.UTC)
}

// elements spells an array's elements, or a map's keys and values in turn.
func elements(value *columnar.Vector) string {
	var items []string
	for all, i, end := value.List(0); i < end; i++ {
		if element := all.Scalar(i); value.Type.Kind == columnar.KindMap {
			items = append(items, literal(element.Field(nil, 0)), literal(element.Field(nil, 1)))
		} else {
			items = append(items, literal(element))
		}
	}
	return strings.Join(items, ", ")
}

// asText returns a constant as a cast to string does.
func (t *Translator) asText(value *columnar.Vector) string {
	return display.Cast.Text(value, 0, temporal.ZoneOf(config.TimeZone.Get(t.local.Settings())))
}

func (t *Translator) double(value *columnar.Vector) *pb.Literal {
	number, err := strconv.ParseFloat(t.asText(value), 8*value.Type.Width())
	t.check(err)
	return &pb.Literal{Double: &number}
}

// pivotValue sends a value as its text, which Spark casts to the column's type and also takes as the new column's name.
func (s scope) pivotValue(e expr.Expr) *pb.Literal {
	value, ok := e.(*expr.Literal)
	switch {
	case !ok || value.Type().IsNested():
		s.refuse(nil, "The pivot value %s, which is not a plain constant,", e)
		return nil
	case value.IsNull():
		return &pb.Literal{Null: &pb.DataType{Kind: &pb.DataType_Void{Void: &pb.Empty{}}}}
	}
	return &pb.Literal{Text: new(s.asText(value.Value))}
}

// filler returns FillNull's value as one of the four types that Spark fills with.
func (s scope) filler(e expr.Expr) *pb.Literal {
	if value, ok := e.(*expr.Literal); ok && !value.IsNull() {
		switch t, text := value.Type(), s.asText(value.Value); {
		case t.Kind == columnar.KindBoolean:
			return &pb.Literal{Boolean: new(text == "true")}
		case t.Kind == columnar.KindString:
			return &pb.Literal{Text: &text}
		case t.IsInteger():
			return &pb.Literal{Long: new(value.Value.Int64(0))}
		case t.IsFloating():
			return s.double(value.Value)
		}
	}
	s.refuse(nil, "FillNull with %s, which is not a boolean, string, integer or float constant,", e)
	return nil
}

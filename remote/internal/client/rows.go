package client

import (
	"bytes"
	"context"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// Fields returns a relation's columns, with Spark's types.
func (c *Client) Fields(ctx context.Context, relation *pb.Relation) ([]*pb.DataType_Field, error) {
	response, err := c.Analyze(ctx, &pb.AnalyzeRequest{Schema: &pb.AnalyzeRequest_Of{Plan: &pb.Plan{Root: relation}}})
	return response.GetSchema().GetType().GetStruct().GetFields(), err
}

// Schema returns a relation's columns, with Glint's types.
func (c *Client) Schema(ctx context.Context, relation *pb.Relation) (columnar.Schema, error) {
	fields, err := c.Fields(ctx, relation)
	if err != nil {
		return nil, err
	}
	return ToSchema(fields)
}

// ToSchema returns columns with Glint's types.
func ToSchema(fields []*pb.DataType_Field) (columnar.Schema, error) {
	schema := make(columnar.Schema, len(fields))
	for i, field := range fields {
		t, err := toType(field.Name, field.Type)
		if err != nil {
			return nil, err
		}
		schema[i] = columnar.Field{Name: field.Name, Type: t}
	}
	return schema, nil
}

func toType(column string, t *pb.DataType) (*columnar.Type, error) {
	switch kind := t.GetKind().(type) {
	case *pb.DataType_Decimal_:
		return columnar.Decimal(int(kind.Decimal.Precision), int(kind.Decimal.Scale)), nil
	case *pb.DataType_YearMonth:
		return columnar.Interval(columnar.Year+columnar.Unit(kind.YearMonth.From), columnar.Year+columnar.Unit(kind.YearMonth.To)), nil
	case *pb.DataType_DayTime:
		return columnar.Interval(columnar.Day+columnar.Unit(kind.DayTime.From), columnar.Day+columnar.Unit(kind.DayTime.To)), nil
	case *pb.DataType_Char, *pb.DataType_Varchar:
		return columnar.String, nil
	case *pb.DataType_Array_:
		element, err := toType(column, kind.Array.Element)
		return columnar.Array(element), err
	case *pb.DataType_Struct_:
		fields, err := ToSchema(kind.Struct.Fields)
		return columnar.Struct(fields...), err
	case *pb.DataType_Map_:
		entry, err := ToSchema([]*pb.DataType_Field{{Name: column, Type: kind.Map.Key}, {Name: column, Type: kind.Map.Value}})
		if err != nil {
			return nil, err
		}
		return columnar.Map(entry[0].Type, entry[1].Type), nil
	case nil, *pb.DataType_CalendarInterval, *pb.DataType_UserDefined, *pb.DataType_Variant:
		return nil, sqlerr.New("UNSUPPORTED_DATATYPE", "The column `%s` has a type that cannot be fetched from Spark. Cast it to a string.", column)
	}
	// The other kinds have their names in SQL as their names in the protocol.
	message := t.ProtoReflect()
	return ddl.ParseType(string(message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")).Name()))
}

// Rows runs a relation that has the given schema, and passes visit its rows in order. A batch is valid only during the
// call. Observe, unless nil, sees every response.
func (c *Client) Rows(ctx context.Context, relation *pb.Relation, schema columnar.Schema, observe func(*pb.ExecuteResponse), visit func(*columnar.Batch) error) error {
	a := columnar.BorrowArena()
	defer a.Return()
	return c.Execute(ctx, &pb.Plan{Root: relation}, func(response *pb.ExecuteResponse) (err error) {
		defer sqlerr.Recover(&err)
		if observe != nil {
			observe(response)
		}
		if response.Schema != nil {
			if now, err := ToSchema(response.Schema.GetStruct().GetFields()); err != nil || !now.Equal(schema) {
				return sqlerr.New(Failed, "The query's columns changed between its analysis and its run.")
			}
		}
		if response.Batch.GetRows() == 0 {
			return nil
		}
		return decode(a, response.Batch, schema, visit)
	})
}

// decode reads one response's rows, which are an Arrow stream of their own.
func decode(a *columnar.Arena, from *pb.ExecuteResponse_Batch, schema columnar.Schema, visit func(*columnar.Batch) error) error {
	reader, err := ipc.NewReader(bytes.NewReader(from.Data))
	if err != nil {
		return sqlerr.New(Failed, "The server sent rows that cannot be read: %w.", err)
	}
	defer reader.Release()
	var importer arrowconv.Importer
	rows := int64(0)
	for reader.Next() {
		a.Reset()
		rows += reader.Record().NumRows()
		batch, err := importer.Batch(a, schema, reader.Record(), 0, int(reader.Record().NumRows()))
		if err != nil {
			return sqlerr.New(Failed, "The server sent rows that cannot be read: %w.", err)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	if rows != from.Rows {
		return sqlerr.New(Failed, "The server sent %d readable rows in a batch of %d.", rows, from.Rows)
	}
	return nil
}

package translate

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
)

var errTooLarge = Refusal("A plan with more than " + strconv.Itoa(maxUpload>>20) + " MiB of the program's own rows, rather than files that the cluster reads,")

// upload has the session's engine read a source that only the program can reach, and puts its rows in the plan.
func (t *Translator) upload(source logical.Plan) *pb.Relation {
	if t.uploads[source] == nil {
		rows, err := t.encode(source)
		t.check(err)
		t.uploads[source] = rows
	}
	return &pb.Relation{Local: t.uploads[source]}
}

// isUnknownToSpark also holds for times, which Spark has only behind a setting.
func isUnknownToSpark(t *columnar.Type) bool {
	return t.IsNanoTimestamp() || t.Kind == columnar.KindTime
}

func (t *Translator) encode(source logical.Plan) (*pb.Local, error) {
	q, err := t.local.Analyze(t.ctx, source)
	if err != nil {
		return nil, err
	}
	for _, column := range q.Schema() {
		if column.Type.Contains(isUnknownToSpark) {
			return nil, Refusal("The column `" + column.Name + "` of type " + column.Type.String() + ", unless its schema is stated with a type that Spark has,")
		}
	}
	rows := &pb.Local{Schema: new(typeSQL(columnar.Struct(q.Schema()...)))}
	if len(q.Schema()) == 0 {
		return rows, q.Discard()
	}
	var data bytes.Buffer
	schema := arrowconv.ToSchema(q.Schema())
	writer := ipc.NewWriter(&data, ipc.WithSchema(schema))
	err = q.ForEachBatch(func(batch *columnar.Batch) error {
		record, err := arrowconv.ToRecord(nil, schema, batch)
		if err != nil {
			return err
		}
		if err := writer.Write(record); err != nil || data.Len() <= maxUpload {
			return err
		}
		return errTooLarge
	})
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	rows.Data = data.Bytes()
	return rows, nil
}

package translate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/remote/internal/pb"
)

var writeModes = map[io.Mode]pb.Write_Mode{
	io.ErrorIfExists: pb.Write_ERROR_IF_EXISTS, io.Overwrite: pb.Write_OVERWRITE, io.Append: pb.Write_APPEND, io.Ignore: pb.Write_IGNORE,
}

var microseconds = options{"timestampformat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", "timestampntzformat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"}

// writeDefaults make Spark write as Glint does.
var writeDefaults = map[string]options{
	"json": microseconds.with(options{"ignorenullfields": "false"}),
	"csv":  microseconds.with(options{"header": "true", "escape": `"`, "ignoreleadingwhitespace": "false", "ignoretrailingwhitespace": "false"}),
}

var compressions = map[string]string{".gz": "gzip", ".zst": "zstd"}

// Write returns the command that writes a relation to files.
func (t *Translator) Write(input *pb.Relation, schema columnar.Schema, to engine.Destination) (*pb.Command, error) {
	target := to.Target
	format, given := t.format(to.Format, target.Path, to.Options, nil)
	if t.local.Access().Known(format) {
		_, err := t.local.Access().Sink(format, target, to.Options)
		t.check(err)
		if path.Ext(target.Path) != "" && !target.Folder && len(target.PartitionBy) == 0 {
			t.differs(writesFolder, nil, "Writing the one file %s", target.Path)
		}
	}
	if codec := compressions[path.Ext(target.Path)]; codec != "" && format != "parquet" {
		given["compression"] = cmp.Or(given["compression"], codec)
	}
	if format == "json" && slices.ContainsFunc(schema.Types(), departures["to_json"].ofType) {
		t.differs(difference{"to_json", departures["to_json"].why}, nil, "Writing this map as JSON")
	}
	partitions := cmp.Or(given["partitionoverwritemode"], config.PartitionOverwriteMode.Get(t.local.Settings()))
	if target.Mode == io.Overwrite && (len(target.PartitionBy) == 0 || !strings.EqualFold(partitions, "dynamic")) {
		t.checkOverwrite(input, target.Path)
	}
	for _, column := range schema {
		if format == "csv" && column.Type.Kind == columnar.KindBinary { // Spark would write the bytes in hexadecimal.
			input = withColumn(input, column.Name, "string("+quote(column.Name)+")")
		}
	}
	names := mapped(schema, func(column columnar.Field) string { return column.Name })
	stored := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return indexFold(target.PartitionBy, name) >= 0 })
	if format == "csv" && len(stored) == 1 && given["nullvalue"] == "" {
		input = t.guard(input, stored[0], quote(stored[0])+" IS NULL", "Writing nulls in the only column of a CSV file")
	}
	return &pb.Command{Write: &pb.Write{
		Input: t.guardPartitions(input, names, target.PartitionBy), Format: &format, Path: &target.Path, Mode: writeModes[target.Mode],
		PartitionBy: target.PartitionBy, Options: writeDefaults[format].with(given),
	}}, t.err
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// guardPartitions refuses empty strings in partition columns, which Spark would store as null.
func (t *Translator) guardPartitions(input *pb.Relation, columns, partitionBy []string) *pb.Relation {
	for _, name := range columns {
		if indexFold(partitionBy, name) >= 0 {
			input = t.guard(input, name, "string("+quote(name)+") = ''", "Writing empty strings in the partition column "+quote(name))
		}
	}
	return input
}

// guard fails a write at the first value that Spark would lose, which is before any file is committed.
func (t *Translator) guard(input *pb.Relation, column, isLost, what string) *pb.Relation {
	if t.accepts(losesEmpty) {
		return input
	}
	message := literal(columnar.TextScalar(columnar.String, losesEmpty.refusal(what).Error()))
	return withColumn(input, column, "if("+isLost+", raise_error("+message+"), "+quote(column)+")")
}

func withColumn(input *pb.Relation, name, sql string) *pb.Relation {
	return &pb.Relation{WithColumns: &pb.WithColumns{Input: input, Items: []*pb.Expression_Alias{{Input: fromSQL(sql), Names: []string{name}}}}}
}

// Discard returns the command that computes a relation's rows and keeps none.
func Discard(input *pb.Relation) *pb.Command {
	return &pb.Command{Write: &pb.Write{Input: input, Format: new("noop"), Mode: pb.Write_APPEND}}
}

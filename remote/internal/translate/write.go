package translate

import (
	"cmp"
	"path"
	"strings"

	"github.com/glintdf/glint/internal/engine"
	"github.com/glintdf/glint/internal/formats"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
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
func (t *Translator) Write(input *pb.Relation, to engine.Destination) (*pb.Command, error) {
	target := to.Target
	format, given := t.format(to.Format, target.Path, to.Options, nil)
	if formats.Known(format) {
		_, err := formats.Sink(t.local.Settings(), format, target, to.Options)
		t.check(err)
	}
	if codec := compressions[path.Ext(target.Path)]; codec != "" && format != "parquet" {
		given["compression"] = cmp.Or(given["compression"], codec)
	}
	if target.Mode == io.Overwrite {
		t.checkOverwrite(input, target.Path)
	}
	return &pb.Command{Write: &pb.Write{
		Input: input, Format: &format, Path: &target.Path, Mode: writeModes[target.Mode], PartitionBy: target.PartitionBy,
		Options: writeDefaults[format].with(given),
	}}, t.err
}

// checkOverwrite refuses to overwrite what the relation reads, since Spark deletes the old files first. Only the
// server knows what a relative path is relative to, so such a path is looked for anywhere in those of the files.
func (t *Translator) checkOverwrite(input *pb.Relation, target string) {
	folder := path.Clean(target)
	if _, rest, ok := strings.Cut(folder, ":/"); ok {
		folder = rest
	}
	for strings.HasPrefix(folder, "../") {
		folder = folder[len("../"):]
	}
	if folder = strings.Trim(folder, "/"); folder == "" || folder == "." || folder == ".." {
		t.refuse(nil, "Overwriting %q, which holds the server's own files,", target)
	}
	if !t.online() {
		return
	}
	paths, err := t.inputFiles(input)
	t.check(err)
	for _, file := range paths {
		if strings.Contains(file+"/", "/"+folder+"/") {
			t.refuse(nil, "Overwriting %s with a query that reads it", target)
		}
	}
}

// Table returns the command of Writer.SaveAsTable or Writer.InsertInto.
func (t *Translator) Table(s logical.Statement) (*pb.Command, error) {
	write := &pb.Write{Mode: pb.Write_APPEND}
	var err error
	switch s := s.(type) {
	case *statement.Insert:
		write.Table = &pb.Write_Table{Name: t.note(quote(s.Table.Name...), s.Table.Origin), Method: pb.Write_Table_INSERT}
		if s.Overwrite {
			write.Mode = pb.Write_OVERWRITE
		}
		write.Input, err = t.Relation(s.Query)
	case *statement.CreateTable:
		write.Table = &pb.Write_Table{Name: quote(s.Table.Name...), Method: pb.Write_Table_SAVE}
		write.Format, write.Mode, write.Options = new("parquet"), writeModes[s.Mode], options{}.with(s.Options)
		write.PartitionBy = mapped(s.PartitionBy, func(column catalog.Column) string { return column.Name })
		if write.Input, err = t.Relation(s.Query); s.Location != "" {
			if write.Options["path"] = s.Location; s.Mode == io.Overwrite {
				t.checkOverwrite(write.Input, s.Location)
			}
		}
	default:
		err = Refusal(s.String())
	}
	return &pb.Command{Write: write}, cmp.Or(err, t.err)
}

// Discard returns the command that computes a relation's rows and keeps none.
func Discard(input *pb.Relation) *pb.Command {
	return &pb.Command{Write: &pb.Write{Input: input, Format: new("noop"), Mode: pb.Write_APPEND}}
}

package translate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// The most that is fetched of the start of a text file.
const (
	headLines = 1000
	headBytes = 8 << 20
)

// A reading is a read in the making. Spark detects less about files than Glint does. So their names and the start of
// one are fetched, and what Glint finds there is stated to Spark as options and a schema.
type reading struct {
	*Translator
	*logical.Read
	format         string
	given, options options
	schema         columnar.Schema
	// keepIfAny, unless empty, has conditions of which a row must meet one. A CSV row of only separators meets none.
	keepIfAny []string
	files     int
	// corrected is whether the folders needed an option or a schema.
	inspected, corrected bool
}

func (r *reading) inspectOnce() {
	if !r.inspected && r.local.Access().Known(r.format) {
		r.inspected = true
		r.check(sqlerr.At(r.Origin, r.inspect()))
	}
}

func (r *reading) inspect() error {
	mistyped, err := r.inspectFolders()
	if err == nil && r.format != "parquet" {
		err = r.inspectText()
	}
	if err != nil || len(mistyped) == 0 {
		return err
	}
	r.corrected = true
	r.schema, err = r.server.Schema(r.ctx, r.relation())
	for i, column := range r.schema {
		r.schema[i].Type = cmp.Or(mistyped[column.Name], column.Type)
	}
	return err
}

// inspectFolders has folders read to any depth. It returns Glint's types of the partition columns for which Spark
// infers others, as it does for month=01.
func (r *reading) inspectFolders() (mistyped map[string]*columnar.Type, err error) {
	paths, err := r.inputFiles(wholeFiles(r.Paths, r.given))
	if err != nil {
		return nil, err
	}
	r.files = len(paths)
	if err := r.keepPartitionsOfGlob(paths); err != nil {
		return nil, err
	}
	shallow := (&reading{Read: r.Read, format: "binaryFile", options: r.given}).relation()
	var partitions columnar.Schema
	if slices.ContainsFunc(paths, isPartitioned) {
		const ownColumns = 4 // path, modificationTime, length and content
		if partitions, err = r.server.Schema(r.ctx, shallow); err != nil {
			return nil, err
		}
		partitions = partitions[min(ownColumns, len(partitions)):]
	}
	if len(partitions) > 0 {
		return r.mistypedPartitions(paths, partitions)
	}
	r.options["recursivefilelookup"] = "true"
	if r.byPath[[2]string{r.format, cmp.Or(r.Paths...)}] == r.Read {
		found, err := r.inputFiles(shallow)
		r.corrected = r.corrected || len(found) < len(paths)
		return nil, err
	}
	return nil, nil
}

// keepPartitionsOfGlob has Spark make columns of the name=value folders below a glob's first wildcard, as Glint does.
func (r *reading) keepPartitionsOfGlob(found []string) error {
	if r.given["basepath"] != "" || !slices.ContainsFunc(found, isPartitioned) {
		return nil
	}
	for _, glob := range r.Paths {
		wildcard := strings.IndexAny(glob, "*?[{")
		if wildcard < 0 {
			continue
		}
		base := cmp.Or(glob[:strings.LastIndex(glob[:wildcard], "/")+1], ".")
		if len(r.Paths) > 1 {
			return Refusal("Reading several paths with a glob over partitions, without basePath,")
		}
		r.given["basepath"], r.options["basepath"], r.corrected = base, base, true
	}
	return nil
}

func isPartitioned(file string) bool { return strings.Contains(path.Dir(file), "=") }

func (r *reading) mistypedPartitions(paths []string, inferred columnar.Schema) (map[string]*columnar.Type, error) {
	partitions := mapped(paths, func(file string) string {
		folders := slices.DeleteFunc(files.Folders(path.Dir(file)), func(folder string) bool { return !strings.Contains(folder, "=") })
		return strings.Join(folders[max(len(folders)-len(inferred), 0):], "/")
	})
	columns := make([]table.Column, len(inferred))
	for i, field := range inferred {
		columns[i].Name = field.Name
		if stated := table.Find(table.ColumnsOf(r.Schema), field.Name); stated >= 0 {
			columns[i].Type = r.Schema[stated].Type
		}
	}
	parsed, err := files.ParsePartitions(partitions, columns, r.local.Access().Zone(r.given))
	if err != nil {
		return nil, err
	}
	mistyped := map[string]*columnar.Type{}
	for i, value := range parsed[0].Values {
		if !value.Type.Equal(inferred[i].Type) {
			mistyped[inferred[i].Name] = value.Type
		}
	}
	return mistyped, nil
}

// wholeFiles returns the relation that has a row for each file, at any depth.
func wholeFiles(paths []string, given options) *pb.Relation {
	files := &pb.Read_Files{Format: new("binaryFile"), Paths: paths, Options: given.with(options{"recursivefilelookup": "true"})}
	return &pb.Relation{Read: &pb.Read{Files: files}}
}

// inputFiles returns the paths of the files that a relation reads.
func (t *Translator) inputFiles(relation *pb.Relation) ([]string, error) {
	response, err := t.server.Analyze(t.ctx, &pb.AnalyzeRequest{InputFiles: &pb.AnalyzeRequest_Of{Plan: &pb.Plan{Root: relation}}})
	return mapped(response.GetInputFiles().GetPaths(), func(uri string) string {
		plain, _ := url.PathUnescape(uri)
		return cmp.Or(plain, uri)
	}), err
}

func (r *reading) inspectText() error {
	h, err := r.head()
	switch {
	case err != nil:
		return err
	case r.format == "json":
		return r.inspectJSON(h.text)
	}
	return r.inspectCSV(h)
}

// A head is the first lines of a file.
type head struct {
	file  string
	text  []byte
	lines int
}

func (h head) isWhole() bool { return h.lines < headLines && len(h.text) <= headBytes }

var errEnough = errors.New("the head is complete")

// head fetches that of the file that Spark reads first, which is the largest.
func (r *reading) head() (h head, err error) {
	text := reading{Read: r.Read, format: "text", options: r.options}
	lines := &pb.Relation{Limit: &pb.Count{N: headLines, Input: project(text.relation(), "value", "input_file_name() AS file")}}
	schema := columnar.Schema{{Name: "value", Type: columnar.String}, {Name: "file", Type: columnar.String}}
	err = r.server.Rows(r.ctx, lines, schema, nil, func(batch *columnar.Batch) error {
		for i := range batch.Len {
			if h.file = cmp.Or(h.file, strings.Clone(batch.Columns[1].Text(i))); batch.Columns[1].Text(i) != h.file || len(h.text) > headBytes {
				return errEnough
			}
			h.text, h.lines = append(append(h.text, batch.Columns[0].Text(i)...), '\n'), h.lines+1
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return h, err
}

func project(input *pb.Relation, items ...string) *pb.Relation {
	return &pb.Relation{Project: &pb.Project{Input: input, Items: mapped(items, fromSQL)}}
}

// schemaOfHead returns the columns that Glint finds in the head, whose last record may be cut off.
func (r *reading) schemaOfHead(text []byte) (columnar.Schema, error) {
	o := r.given.with(options{"mode": "DROPMALFORMED"})
	delete(o, "pathglobfilter")
	delete(o, "basepath")
	table, err := r.local.Access().Open(r.ctx, r.format, files.Reader(bytes.NewReader(text)), nil, o)
	if err != nil {
		return nil, err
	}
	return table.Schema(), nil
}

// met returns, in order, the keys of the conditions that some row of a relation meets.
func (t *Translator) met(relation *pb.Relation, conditions map[int]string) (keys []int, err error) {
	if len(conditions) == 0 {
		return nil, nil
	}
	tests := mapped(slices.Sorted(maps.Keys(conditions)), func(key int) string { return fmt.Sprintf("if(bool_or(%s), %d, NULL)", conditions[key], key) })
	query := project(project(relation, "array_compact(array("+strings.Join(tests, ", ")+")) AS keys"), "explode(keys) AS key")
	err = t.server.Rows(t.ctx, query, columnar.Schema{{Name: "key", Type: columnar.Int}}, nil, func(batch *columnar.Batch) error {
		for i := range batch.Len {
			keys = append(keys, int(batch.Columns[0].Int64(i)))
		}
		return nil
	})
	return keys, err
}

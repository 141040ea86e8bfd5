package translate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/formats"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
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
}

func (r *reading) inspect() error {
	if !formats.Known(r.format) {
		return nil
	}
	codes, err := r.inspectFolders()
	if err == nil && r.format != "parquet" {
		err = r.inspectText()
	}
	if err != nil || len(codes) == 0 || r.Schema != nil {
		return err
	}
	r.schema, err = r.server.Schema(r.ctx, r.relation())
	for i, column := range r.schema {
		if codes[column.Name] {
			r.schema[i].Type = columnar.String
		}
	}
	return err
}

var (
	partitionFolder = regexp.MustCompile(`=[^/]*/`)
	codeFolder      = regexp.MustCompile(`([^/=]+)=[+-]?0\d+/`)
)

// inspectFolders has folders read to any depth. It returns the partition columns whose values have leading zeros.
func (r *reading) inspectFolders() (codes map[string]bool, err error) {
	paths, err := r.inputFiles(r.wholeFiles())
	if !slices.ContainsFunc(paths, partitionFolder.MatchString) {
		r.options["recursivefilelookup"] = "true"
	}
	codes = map[string]bool{}
	for _, file := range paths {
		for _, match := range codeFolder.FindAllStringSubmatch(file, -1) {
			codes[match[1]] = true
		}
	}
	return codes, err
}

// wholeFiles returns the relation that has a row for each file, at any depth.
func (r *reading) wholeFiles() *pb.Relation {
	return (&reading{Read: r.Read, format: "binaryFile", options: r.given.with(options{"recursivefilelookup": "true"})}).relation()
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
	table, err := formats.Open(r.ctx, r.local.Settings(), r.format, files.Reader(bytes.NewReader(text)), nil, o)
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

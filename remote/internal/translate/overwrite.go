package translate

import (
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// Spark deletes what it overwrites before it computes the new rows, and a client cannot move files into place
// afterwards. Only an overwrite of just the partitions that get rows is staged.

var globSymbol = regexp.MustCompile(`[\\*?\[\]{}]`)

// checkOverwrite refuses to overwrite a path that has files. Even a session that accepts the risk may not overwrite
// what the input, unless it is nil, reads.
func (t *Translator) checkOverwrite(input *pb.Relation, target string) {
	// Only the server knows what a relative path is relative to, so it is looked for anywhere in those of the files.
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
	if input != nil && t.online() {
		paths, err := t.inputFiles(input)
		t.check(err)
		for _, file := range paths {
			if strings.Contains(file+"/", "/"+folder+"/") {
				t.refuse(nil, "Overwriting %s with a query that reads it", target)
			}
		}
	}
	if t.accepts(deletesFirst) || !t.online() {
		return
	}
	old, err := t.inputFiles(wholeFiles([]string{globSymbol.ReplaceAllString(target, `\$0`)}, nil))
	if !errors.Is(err, sqlerr.PathNotFound) {
		t.check(err)
	}
	if len(old) > 0 {
		t.differs(deletesFirst, nil, "Overwriting the files in %s", target)
	}
}

// checkTableOverwrite refuses to overwrite a table that has rows, or if it is to be replaced, one that exists.
func (t *Translator) checkTableOverwrite(table *logical.Relation, replaced bool) {
	if t.accepts(deletesFirst) || !t.online() {
		return
	}
	first, atRisk := &pb.Count{Input: t.table(table), N: 1}, replaced
	if replaced {
		first.N = 0
	}
	schema := columnar.Schema{{Name: "one", Type: columnar.Int}}
	err := t.server.Rows(t.ctx, project(&pb.Relation{Limit: first}, "1 AS one"), schema, nil, func(*columnar.Batch) error {
		atRisk = true
		return nil
	})
	if errors.Is(err, sqlerr.TableNotFound) {
		return
	}
	if t.check(err); atRisk {
		t.differs(deletesFirst, table.Origin, "Overwriting the table %s", quote(table.Name...))
	}
}

package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// readsByPath reports whether a name before a dot may be a format. On a cluster, hive is more likely a catalog.
func readsByPath(name string) bool {
	return formats.Default(config.Defaults()).Known(name) && !strings.EqualFold(name, "hive")
}

// namesFiles reports whether a table's name is format.`path`.
func namesFiles(p *logical.Relation) bool {
	return len(p.Name) == 2 && readsByPath(p.Name[0]) && strings.ContainsAny(p.Name[1], "/.")
}

// readOfPath returns the same read each time that an action names format.`path`.
func (t *Translator) readOfPath(format, path string, origin *sqlerr.Origin) *logical.Read {
	key := [2]string{strings.ToLower(format), path}
	if t.byPath[key] == nil {
		t.byPath[key] = &logical.Read{Format: format, Paths: []string{path}, Origin: origin}
	}
	return t.byPath[key]
}

// withFilesNamed replaces each csv.`path` and its kin, which Spark would read with its own defaults, by the name of a
// relation that reads it with Glint's. Parquet mostly needs none.
func (t *Translator) withFilesNamed(source string) (changed string, files []*pb.Relation) {
	tokens, copied := slices.Collect(lex.Tokens(source)), 0
	var out strings.Builder
	for i := 1; i+2 < len(tokens); i++ {
		before, format, path := tokens[i-1].Key, tokens[i], tokens[i+2]
		if format.Kind != lex.Word || !readsByPath(format.Text) || tokens[i+1].Key != "." || !path.IsName() {
			continue
		}
		if isTable := (before == "FROM" || before == "JOIN") && path.Kind != lex.Word; !isTable && !strings.ContainsAny(path.Name(), "/.") {
			continue
		}
		read := t.readOfPath(format.Text, path.Name(), sqlerr.InSQL(source, format.Offset))
		if input := t.plan(read); format.Key != "PARQUET" || t.reading(read).corrected {
			name := fmt.Sprintf("glint_file_%d_%d", *t.id(read), len(files))
			files = append(files, &pb.Relation{Alias: &pb.Alias{Input: input, Name: name}})
			out.WriteString(source[copied:format.Offset] + name)
			copied = path.Offset + len(path.Text)
		}
	}
	return out.String() + source[copied:], files
}

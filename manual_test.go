package glint

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sql"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// pages returns the text of the README and of each page of the manual, by path.
func pages(t *testing.T) map[string]string {
	names, err := fs.Glob(os.DirFS("."), "docs/*.md")
	must(t, err)
	texts := map[string]string{}
	for _, name := range append(names, "README.md") {
		texts[name] = read(t, name)
	}
	return texts
}

// captures returns what the pattern's first group matches, each time.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func blocks(language, page string) []string { return captures("(?s)```"+language+"\n(.*?)```", page) }

func prose(page string) string { return regexp.MustCompile("(?s)```.*?```").ReplaceAllString(page, "") }

// manualPackages are those that the manual's code uses without importing them.
var manualPackages = []string{
	"context", "database/sql", "errors", "fmt", "log", "log/slog", "math", "os", "strings", "testing", "time",
	module + "chart", module + "columnar", module + "columnar/decimal", module + "expr", module + "frame", module + "frame/frametest", module + "frame/sqldriver",
	module + "io", module + "io/files", module + "io/formats", module + "io/sqldb", module + "logical", module + "logical/catalog", module + "monitor", module + "remote", module + "sqlerr",
}

// snippet surrounds a block of Go with the variables that the manual takes for granted.
const snippet = `package manual
%s
func _(ctx context.Context, session *frame.Session, df, orders, users, staff, totals, trees, byPark *frame.DataFrame, city, folder, url string, err error) error {
	{
%s
	}
	return nil
}`

// withRemote adds package remote, whose module's dependencies this one lacks, by the declarations in its source.
type withRemote struct{ types.Importer }

func (w withRemote) Import(path string) (*types.Package, error) {
	if path != module+"remote" {
		return w.Importer.Import(path)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "remote/remote.go", nil, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: w.Importer, IgnoreFuncBodies: true, Error: func(error) {}}
	p, _ := config.Check(path, files, []*ast.File{file}, nil)
	return p, nil
}

var (
	importLine = regexp.MustCompile(`(?m)^import (_ .*|\([^)]*\))$`)
	unused     = regexp.MustCompile(`not used(:|$)`)
)

// compile checks the types of a block, which may leave values unused.
func compile(t *testing.T, compiled types.Importer, name, block string) {
	t.Helper()
	var imports strings.Builder
	for _, p := range manualPackages {
		fmt.Fprintf(&imports, "import %q\n", p)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, fmt.Sprintf(snippet, &imports, importLine.ReplaceAllString(block, "")), 0)
	if err == nil {
		config := types.Config{Importer: compiled, Error: func(e error) {
			if !unused.MatchString(e.Error()) {
				err = errors.Join(err, e)
			}
		}}
		_, _ = config.Check("manual", files, []*ast.File{file}, nil)
	}
	if err != nil {
		t.Errorf("%v\n%s", err, block)
	}
}

func TestGoInTheManualCompiles(t *testing.T) {
	compiled := withRemote{newImporter(t)}
	for name, page := range pages(t) {
		for _, block := range blocks("go", page) {
			compile(t, compiled, name, block)
		}
	}
}

// The guide's steps are an example that runs, so what the page says they print is true.
func TestTheGuideShowsWhatItsStepsPrint(t *testing.T) {
	example := strings.NewReplacer("\n\tcheck(err)", "", "\n\t// ", "\n", "\n\t", "\n").Replace(read(t, "examples/cookbook/guide_test.go"))
	steps := regexp.MustCompile("```go\n([^`]*)```\n\n```output\n([^`]*)```").FindAllStringSubmatch(read(t, "docs/guide.md"), -1)
	if len(steps) == 0 {
		t.Fatal("the guide has no steps")
	}
	for _, step := range steps {
		if !strings.Contains(example, step[1]) || !strings.Contains(example, step[2]) {
			t.Errorf("the example lacks this step or its output:\n%s", step[0])
		}
	}
}

func TestNamesInTheManualExist(t *testing.T) {
	compiled := withRemote{newImporter(t)}
	for name, page := range pages(t) {
		for _, packagePath := range manualPackages {
			p, err := compiled.Import(packagePath)
			must(t, err)
			for _, member := range captures("`"+p.Name()+`\.([A-Z]\w*)`, prose(page)) {
				if p.Scope().Lookup(member) == nil && !slices.Contains([]string{"io.Reader", "io.Writer", "sql.Parse"}, p.Name()+"."+member) {
					t.Errorf("%s mentions %s.%s", name, p.Name(), member)
				}
			}
		}
		for _, folder := range captures(`import _ "`+module+`([\w/]+)"`, page) {
			_, err := os.Stat(folder)
			must(t, err)
		}
		for _, key := range captures("`(glint(?:\\.\\w+)+)[`=]", page) {
			if _, ok := frame.Default().Setting(key); !ok {
				t.Errorf("%s mentions the setting %s", name, key)
			}
		}
	}
}

// Each page's SQL runs in order, in a new session, beside the files that the manual takes for granted.
func TestSQLInTheManualRuns(t *testing.T) {
	for name, page := range pages(t) {
		t.Run(path.Base(name), func(t *testing.T) {
			t.Chdir(t.TempDir())
			s, err := frame.NewSession()
			must(t, err)
			defer s.Close()
			ctx := t.Context()
			orders := s.SQL("SELECT * FROM VALUES (1, 'FR', 250.5, 2026, '17'), (2, 'JP', 80, 2025, 'x') t(user_id, country, amount, year, code)")
			must(t, errors.Join(orders.CreateTempView(ctx, "orders"), orders.Write().Parquet(ctx, "orders"),
				orders.Write().JSON(ctx, "events"), orders.Write().CSV(ctx, "prices.csv")))
			for _, statement := range sql.Split(strings.Join(blocks("sql", page), ";")) {
				if err := s.Exec(ctx, statement.Text); err != nil {
					t.Errorf("%s\n%v", statement.Text, err)
				}
			}
		})
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	all := pages(t)
	for name, page := range all {
		if name != "README.md" && !strings.Contains(all["README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range captures(`\]\(([^:)\s]+)\)`, regexp.MustCompile("`[^`\n]*`").ReplaceAllString(prose(page), "code")) {
			file, anchor, _ := strings.Cut(link, "#")
			file = path.Join(path.Dir(name), cmp.Or(file, path.Base(name)))
			if _, err := os.Stat(file); err != nil || anchor != "" && !slices.Contains(anchors(all[file]), anchor) {
				t.Errorf("%s links to %s", name, link)
			}
		}
	}
	must(t, filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") {
			for _, page := range captures(`\b(docs/[\w-]+\.md)`, read(t, name)) {
				if all[page] == "" {
					t.Errorf("%s mentions %s", name, page)
				}
			}
		}
		return err
	}))
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range captures(`(?m)^#+ (.*)$`, prose(page)) {
		names = append(names, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return names
}

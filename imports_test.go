package glint

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	// newImporter reads these. Importing them has go test build them first, and not at the same time.
	_ "github.com/glintdf/glint/chart"
	_ "github.com/glintdf/glint/frame/sqldriver"
	_ "github.com/glintdf/glint/io/sqldb"
	_ "github.com/glintdf/glint/monitor"
)

const module = "github.com/glintdf/glint/"

// layers lists the folders from the bottom up. A package depends only on its own folder and on lower layers.
// The longest match counts: the vector kernels lie beneath the vectors.
var layers = [][]string{
	{"sqlerr", "internal/simd"},
	{"columnar"},
	{"internal"},
	{"shuffle"},
	{"io"},
	{"expr"},
	{"logical"},
	{"sql", "optimizer", "physical"},
	{"frame"},
	{"chart", "monitor"},
	{"cmd", "examples"},
}

type goPackage struct {
	ImportPath, Export string
	Standard           bool
	Deps, CgoFiles     []string
}

func goList(t *testing.T, args ...string) (packages []goPackage) {
	t.Helper()
	// The test cache cannot see what another process reads, but it does notice changes in the folders listed here.
	if err := filepath.WalkDir(".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", append([]string{"list", "-json=ImportPath,Export,Standard,Deps,CgoFiles"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// exports has the file of each compiled package, once a test has asked.
var exports = map[string]string{}

// newImporter returns the compiled packages of this module and those that they import.
func newImporter(t *testing.T) types.Importer {
	if len(exports) == 0 {
		for _, p := range goList(t, "-export", "-deps", "./chart", "./monitor", "./frame/...", "./io/sqldb") {
			exports[p.ImportPath] = p.Export
		}
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

// layerOf returns no folder for a package that belongs to no layer.
func layerOf(path string) (folder string, layer int) {
	for i, folders := range layers {
		for _, f := range folders {
			if strings.HasPrefix(path+"/", module+f+"/") && len(f) > len(folder) {
				folder, layer = f, i
			}
		}
	}
	return folder, layer
}

func TestImportsPointOneWay(t *testing.T) {
	for _, p := range goList(t, "./...") {
		folder, layer := layerOf(p.ImportPath)
		if folder == "" {
			if strings.HasPrefix(p.ImportPath, module) {
				t.Errorf("%s is in no layer", p.ImportPath)
			}
			continue
		}
		for _, dep := range p.Deps {
			if other, otherLayer := layerOf(dep); other != "" && other != folder && otherLayer >= layer {
				t.Errorf("%s depends on %s", p.ImportPath, dep)
			}
		}
	}
}

func TestFrameLinksNothingHeavy(t *testing.T) {
	// The last three are in the gophernotes kernel, which cannot load a plugin that has other versions of them.
	unwanted := []string{"apache/thrift", "google.golang.org/grpc", "aws", "minio", "cloud.google.com", "go-runewidth", "uniseg", "peterh/liner"}
	unwanted = append(unwanted, "iceberg", "twmb/avro", "roaring")
	for _, p := range goList(t, "-deps", "./frame") {
		isUnwanted := slices.ContainsFunc(unwanted, func(name string) bool { return strings.Contains(p.ImportPath, name) })
		if isUnwanted || len(p.CgoFiles) > 0 && !p.Standard {
			t.Errorf("frame links %s", p.ImportPath)
		}
	}
}

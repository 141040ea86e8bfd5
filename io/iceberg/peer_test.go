package iceberg_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	ice "github.com/glintdf/glint/internal/icebergtest"
)

func TestTablesThatPyicebergEvolves(t *testing.T) {
	python := os.Getenv("GLINT_TEST_PYICEBERG")
	if python == "" {
		t.Skip("run under .ci/with-pyiceberg")
	}
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			s := site{Table: &ice.Table{Dir: filepath.ToSlash(t.TempDir())}, t: t}.with()
			peer := exec.CommandContext(t.Context(), python, "testdata/peer.py", s.Dir, strconv.Itoa(seed))
			peer.Stderr = os.Stderr
			out, err := peer.Output()
			s.must(err)
			if len(out) == 0 {
				t.Fatal("the peer asked nothing")
			}
			for line := range bytes.Lines(out) {
				var want struct {
					Query string
					Rows  []string
				}
				s.must(json.Unmarshal(line, &want))
				s.gives(want.Query, strings.Join(want.Rows, "|"))
			}
		})
	}
}

package textfile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
)

// TestPeersFilesGiveTheRightRowsOrNameTheOption needs .ci/with-python, and for Spark .ci/with-spark.
func TestPeersFilesGiveTheRightRowsOrNameTheOption(t *testing.T) {
	for engine, share := range map[string]int{"pandas": 4, "polars": 4, "duckdb": 8, "spark": 30} {
		t.Run(engine, func(t *testing.T) {
			python := os.Getenv("GLINT_TEST_PYTHON")
			if engine == "spark" {
				if python = ""; os.Getenv("SPARK_HOME") != "" {
					python = "python3"
				}
			}
			if python == "" {
				t.Skip("the engine is not installed")
			}
			var written []table
			for seed := range uint64(*tables / share) {
				written = append(written, peerTable(rand.New(rand.NewPCG(seed, 2))))
			}
			folder := writeWith(t, python, engine, written)
			asked := 0
			for i, table := range written {
				for _, format := range []string{"csv", "tsv", "json"} {
					path := filepath.Join(folder, fmt.Sprint(i, ".", format))
					options, err := checkFile(t, engine, format, path, table)
					if err != nil {
						t.Errorf("%s with %v: %v", filepath.Base(path), options, err)
					}
					asked += min(len(options), 1)
				}
			}
			t.Logf("%d of %d files needed an option", asked, 3*len(written))
		})
	}
}

// peerTable leaves out what no reader could get back from such files: a column of text that has only lookalikes,
// a name that is one or is Excel's sep= line, and a last row of only nulls, which is a gap.
func peerTable(r *rand.Rand) table {
	rows := pick(r, []int{2, 3, 6, 12})
	names := slices.DeleteFunc(slices.Clone(awkward), func(name string) bool { return name == "sep=;" })
	t := randomTable(r, rows, names, []string{"bigint", "double", "boolean", "date", "string", "string", "string"}, samples["string"])
	for i := range t {
		last := pick(r, samples[t[i].Type])
		if t[i].Type == "string" {
			last = pick(r, []string{"bolt", "two words", "Åse"})
		}
		t[i].Values[rows-1] = &last
	}
	return t
}

func writeWith(t *testing.T, python, engine string, tables []table) (folder string) {
	folder = t.TempDir()
	list, err := json.Marshal(tables)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "tables.json"), list, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, "testdata/write_tables.py", engine, folder)
	command.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out[max(len(out)-3000, 0):])
	}
	return folder
}

// checkFile reads a file with no option, and then with each that an error names, set as the engine wrote the file.
func checkFile(t *testing.T, engine, format, path string, written table) (options map[string]string, err error) {
	truth := map[string]string{"header": strconv.FormatBool(engine != "spark"), "skipRepeatedHeaders": "false", "quote": `"`, "skipFooter": "0"}
	if format == "csv" {
		truth["sep"] = ","
	}
	options = map[string]string{}
	for {
		var got table
		read, err := formats.Default(config.Defaults()).Open(t.Context(), format, files.Paths(path), nil, options)
		if err == nil {
			got, err = modelOf(t, read)
		}
		if err == nil {
			want := asWritten(engine, format, written, got)
			if err := want.compare(got); err != nil {
				return options, fmt.Errorf("%w\n got %v\nwant %v", err, got, want)
			}
			return options, nil
		}
		before := len(options)
		for name, value := range truth {
			if strings.Contains(err.Error(), "option "+name) || strings.Contains(err.Error(), "options "+name) {
				options[name] = value
			}
		}
		if len(options) == before {
			return options, fmt.Errorf("%w\nwant %v", err, written)
		}
	}
}

// asWritten returns what is left of a table in an engine's file.
func asWritten(engine, format string, written, got table) (want table) {
	for i, c := range written {
		c.Values = slices.Clone(c.Values)
		for row, value := range c.Values {
			switch {
			case value == nil || format == "json":
			case engine == "spark":
				c.Values[row] = new(strings.Trim(*value, " \t\r\n"))
			case engine == "pandas" && *value == "":
				c.Values[row] = nil
			}
		}
		if format != "json" && engine == "spark" {
			c.Name = fmt.Sprint("_c", i)
		} else if format != "json" && !slices.ContainsFunc(got, func(other column) bool { return other.Name == c.Name }) {
			c.Name = strings.TrimSpace(c.Name) // blanks around a name count only in quotes
		}
		want = append(want, c)
	}
	switch {
	case engine == "pandas" && format != "json":
		index := column{Name: "_c0", Type: "bigint"}
		for row := range written[0].Values {
			index.Values = append(index.Values, new(strconv.Itoa(row)))
		}
		return slices.Insert(want, 0, index)
	case engine == "spark" && format == "json": // it leaves out nulls, so fields come in any order
		place := func(c column) int {
			return slices.IndexFunc(got, func(other column) bool { return other.Name == c.Name })
		}
		slices.SortFunc(want, func(a, b column) int { return place(a) - place(b) })
	case engine == "spark" && len(want) == 1: // it leaves out a line that would be blank
		want[0].Values = slices.DeleteFunc(want[0].Values, func(value *string) bool { return value == nil })
	}
	return want
}

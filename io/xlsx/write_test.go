package xlsx_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	. "github.com/glintdf/glint/io/internal/formattest"
)

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	isRefused := func(f columnar.Field) bool { return f.Type.IsNested() || f.Type.Kind == columnar.KindBinary }
	for i := range 40 {
		options := []Options{nil, {"timeZone": "Europe/Oslo", "sheet": "Rows"}}[i%2]
		schema := append(slices.DeleteFunc(vectortest.Schema(r, 6, 0), isRefused), columnar.Field{Name: "n", Type: columnar.Int})
		RoundTrip(t, r, "xlsx", schema, options, options)
	}
}

const (
	sampleSchema = "`2024` int, s string, d date, t timestamp_ntz, x double, b boolean, id bigint"
	sampleRows   = `{"2024":1,"s":"=1+1","d":"2024-02-29","t":"2024-02-29 10:20:30","x":2.5,"b":true,"id":9007199254740993} {} {"2024":2,"s":" 007 <é> _x0041_"}`
)

func sample(t *testing.T) string {
	schema := Schema(t, sampleSchema)
	file, err := Write("xlsx", nil, schema, Rows(t, schema, sampleRows+"{}"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestWhatIsWrittenReadsBackWithNoOption(t *testing.T) {
	const nulls = "NULL|NULL|NULL|NULL|NULL|NULL|NULL"
	const want = "2024 int, s string, d date, t timestamp_ntz, x double, b boolean, id string\n" +
		"1|=1+1|2024-02-29|2024-02-29 10:20:30|2.5|true|9007199254740993\n" + nulls + "\n2| 007 <é> _x0041_|NULL|NULL|NULL|NULL|NULL\n" + nulls
	if got, err := Read("xlsx", nil, nil, sample(t)); err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestAnyTextReadsBack(t *testing.T) {
	schema := Schema(t, "s string")
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.StringMatching(`(_x00|0D|_|[\x00\x01\r\n\t <&>"']|&amp;|]]>|\x{ffff}|🙂){0,8}`).Draw(t, "text")
		rows := columnar.NewBatchBuilder(schema.Types())
		rows.Columns[0].AppendText(want)
		rows.Len++
		file, err := Write("xlsx", nil, schema, rows.Finish())
		if got, readErr := Read("xlsx", nil, nil, file); err != nil || got != "s string\n"+want {
			t.Fatalf("got %q: %v, %v", got, err, readErr)
		}
	})
}

func TestWhatACellCannotHoldIsRefused(t *testing.T) {
	schema := Schema(t, "s string")
	if _, err := Write("xlsx", nil, schema, Rows(t, schema, `{"s":"`+strings.Repeat("x", 40_000)+`"}`)); err == nil || !strings.Contains(err.Error(), "over 32767") {
		t.Errorf("a long text: got %v", err)
	}
	if _, err := Write("xlsx", nil, Schema(t, "a array<int>")); err == nil {
		t.Error("wrote an array")
	}
}

// run returns the output of a peer, in a folder that has Glint's workbook as ours.xlsx.
func run(t *testing.T, program string, args ...string) (folder, output string) {
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "ours.xlsx"), []byte(sample(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), "HOME="+folder, "PYTHONUTF8=1")
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return folder, string(out)
}

func readSaved(t *testing.T, folder, name, want string) {
	file, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Read("xlsx", nil, nil, string(file)); err != nil || got != want {
		t.Errorf("%s: got %v and\n%s", name, err, got)
	}
}

func TestPeerOpenpyxl(t *testing.T) {
	python := os.Getenv("GLINT_TEST_PYTHON")
	if python == "" {
		t.Skip("needs .ci/with-python")
	}
	script, err := filepath.Abs("testdata/peer.py")
	if err != nil {
		t.Fatal(err)
	}
	folder, got := run(t, python, script)
	if want := "n 1|s =1+1|d 2024-02-29 00:00:00|d 2024-02-29 10:20:30|n 2.5|b True|s 9007199254740993\n"; got != want {
		t.Errorf("openpyxl read %s", got)
	}
	for _, name := range []string{"1900.xlsx", "1904.xlsx"} {
		readSaved(t, folder, name, "region string, day date, at timestamp_ntz, opens time(3), n double\n"+
			"north|2024-02-29|2024-02-29 23:59:59.5|08:30:00|1.0\nnorth|1999-12-31|1999-12-31 00:00:01|17:00:00|0.1")
	}
}

func TestPeerLibreOffice(t *testing.T) {
	program, err := exec.LookPath("soffice")
	if err != nil || os.Getenv("GLINT_TEST_PYTHON") == "" {
		t.Skip("needs LibreOffice, and runs with the other peers")
	}
	folder, _ := run(t, program, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "ours.xlsx")
	readSaved(t, folder, "saved/ours.xlsx", "2024 int, s string, d date, t timestamp_ntz, x double, b boolean, id string\n"+
		"1|=1+1|2024-02-29|2024-02-29 10:20:30|2.5|true|9007199254740993\n2| 007 <é> _x0041_|NULL|NULL|NULL|NULL|NULL")
}

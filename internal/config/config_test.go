package config_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/sqlerr"
)

func TestSnapshotsDoNotChange(t *testing.T) {
	set := config.Defaults().MustWith("glint.batch.rows", " 7 ", "spark.app.name", "report")
	reset, err := set.Without("glint.batch.rows")
	if err != nil {
		t.Fatal(err)
	}
	if got := [...]int{config.BatchRows.Get(config.Defaults()), config.BatchRows.Get(set), config.BatchRows.Get(reset)}; got != [...]int{8192, 7, 8192} {
		t.Errorf("default, set and reset values are %v", got)
	}
	if name, _ := reset.Lookup("spark.app.name"); name != "report" {
		t.Errorf("an undeclared key has the value %q", name)
	}
}

func TestSmallLimitMeansFewThreadsUnlessSet(t *testing.T) {
	small := config.Defaults().MustWith("glint.memory.limit", "40m")
	if auto, set := config.Threads.Get(small), config.Threads.Get(small.MustWith("glint.threads", "9", "glint.memory.limit", "1m")); auto != 1 || set != 9 {
		t.Errorf("chose %d threads, and kept %d of 9", auto, set)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"100": 100, "100b": 100, "64k": 64 << 10, "512MB": 512 << 20, "2 GiB": 2 << 30, "1.5g": 3 << 29} {
		if got := config.MemoryLimit.Get(config.Defaults().MustWith("glint.memory.limit", text)); got != want {
			t.Errorf("%q is %d bytes, want %d", text, got, want)
		}
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for _, pair := range [][2]string{
		{"glint.memory.limit", "lots"}, {"glint.memory.limit", "-1"}, {"glint.memory.limit", "1bb"}, {"glint.memory.limit", "200%"},
		{"glint.memory.limit", "9999999p"}, {"glint.memory.limit", ""}, {"glint.threads", "0"}, {"spark.sql.ansi.enabled", "false"},
		{"spark.io.compression.codec", "lzf"}, {"spark.sql.session.timeZone", "Mars/Olympus"},
	} {
		if _, err := config.Defaults().With(pair[0], pair[1]); !errors.Is(err, sqlerr.InvalidSetting) {
			t.Errorf("%s=%s gave %v", pair[0], pair[1], err)
		}
	}
	if _, err := config.Defaults().With("glint.treads", "2"); err == nil || !strings.Contains(err.Error(), "glint.threads") {
		t.Errorf("a misspelled key gave %v", err)
	}
}

func TestManualListsEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range config.Defaults().List() {
		if row := "| `" + e.Key + "` | `" + e.Default + "` | " + e.Doc + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/settings.md lacks the row\n%s", row)
		}
	}
}

func FuzzWith(f *testing.F) {
	for _, value := range []string{"1.5 gib", "60%", "-1", "auto", "+08:00"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, e := range config.Defaults().List() {
			if s, err := config.Defaults().With(e.Key, value); err == nil && (config.MemoryLimit.Get(s) < 0 || config.Threads.Get(s) < 1) {
				t.Errorf("%s accepts %q", e.Key, value)
			}
		}
	})
}

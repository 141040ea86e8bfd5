package main

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"

	_ "github.com/glintdf/glint/io/delta"
	_ "github.com/glintdf/glint/io/iceberg"
	_ "github.com/glintdf/glint/io/orc"
)

//go:embed convert.py
var convertScript string

// converted returns where Glint finds a table under -format.
func (s *suite) converted(table string) string { return filepath.Join(s.Scratch, s.Name, table) }

// convert has the format's own Python library copy each of the suite's Parquet files.
func (s *suite) convert(ctx context.Context, python string) error {
	for table, file := range s.Tables {
		out, err := exec.CommandContext(ctx, python, "-c", convertScript, s.format, file, s.converted(table)).CombinedOutput()
		if err != nil {
			return fmt.Errorf("converting %s to %s: %w\n%s", file, s.format, err, out)
		}
	}
	return nil
}

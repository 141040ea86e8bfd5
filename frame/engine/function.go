package engine

import (
	"fmt"
	"strings"

	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical/statement"
)

func (s *Session) describeFunction(stmt *statement.DescribeFunction) (*memtable.Table, error) {
	f, err := s.Catalog.Functions().Find(stmt.Name)
	if err != nil {
		return nil, err
	}
	lines := []string{"Function: " + strings.ToLower(stmt.Name), "Usage: " + f.Usage() + " - " + f.Doc}
	if stmt.Extended && f.Example.SQL != "" {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("Example:\n> SELECT %s;\n%s", f.Example.SQL, f.Example.Want)))
	}
	return listTable("function_desc", lines...), nil
}

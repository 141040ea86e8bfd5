package warehouse

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

// The bounds of a table's files are kept apart from its record, a line for each file, so that only a scan with a
// filter reads them. Files never change and their names never come back, so a line cannot be out of date. One
// that is missing or damaged only means that its file is opened.
const statisticsFolder = "statistics"

type fileStatistics struct {
	File    string             `json:"file"`
	Rows    int64              `json:"rows"`
	Columns []columnStatistics `json:"columns"`
}

type columnStatistics struct {
	ID    int32   `json:"id"`
	Min   *string `json:"min,omitempty"`
	Max   *string `json:"max,omitempty"`
	Nulls int64   `json:"nulls"`
}

func (w *Warehouse) statisticsFile(tableID string) string {
	return w.meta(statisticsFolder, tableID+".jsonl")
}

// boundText returns nil for a bound that text would not keep exactly, or that is too long to be worth keeping.
func boundText(value *columnar.Vector) *string {
	const longest = 64
	if value == nil || value.Type.IsFloating() || value.Type.Kind == columnar.KindBinary {
		return nil
	}
	if text := textOf(value); len(text) <= longest && utf8.ValidString(text) {
		return &text
	}
	return nil
}

func statisticsOf(file table.DataFile, schema *table.Schema) fileStatistics {
	s := fileStatistics{File: relativePath(file), Rows: file.Rows}
	for position := 0; position < len(schema.Columns) && file.Bounds != nil; position++ {
		if bounds := file.Bounds(position); bounds.HasNullCount {
			s.Columns = append(s.Columns, columnStatistics{schema.Columns[position].Stored.ID, boundText(bounds.Min), boundText(bounds.Max), bounds.Nulls})
		}
	}
	return s
}

// describe gives a file its rows and bounds.
func (s fileStatistics) describe(file *table.DataFile, schema *table.Schema) {
	file.Rows = s.Rows
	file.Bounds = func(position int) table.ColumnBounds {
		column := &schema.Columns[position]
		i := slices.IndexFunc(s.Columns, func(c columnStatistics) bool { return c.ID == column.Stored.ID })
		if i < 0 {
			return table.ColumnBounds{}
		}
		bounds := table.ColumnBounds{Nulls: s.Columns[i].Nulls, HasNullCount: true}
		if least := s.Columns[i].Min; least != nil {
			bounds.Min = valueOf(*least, column.Type)
		}
		if greatest := s.Columns[i].Max; greatest != nil {
			bounds.Max = valueOf(*greatest, column.Type)
		}
		return bounds
	}
}

// eachStatistics calls visit with every sound line, which is valid during the call.
func (w *Warehouse) eachStatistics(tableID string, visit func(s fileStatistics, line []byte)) {
	f, err := files.OpenShared(w.statisticsFile(tableID))
	if err != nil {
		return
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		var s fileStatistics
		if json.Unmarshal(lines.Bytes(), &s) == nil {
			visit(s, lines.Bytes())
		}
	}
}

// addStatistics needs the lock.
func (w *Warehouse) addStatistics(tableID string, added []table.DataFile, schema *table.Schema) error {
	if len(added) == 0 {
		return nil
	}
	if err := os.MkdirAll(w.meta(statisticsFolder), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(w.statisticsFile(tableID), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(f)
	err = out.WriteByte('\n') // ends any line that a crash cut short
	lines := json.NewEncoder(out)
	for i := 0; i < len(added) && err == nil; i++ {
		err = lines.Encode(statisticsOf(added[i], schema))
	}
	return errors.Join(err, out.Flush(), f.Close())
}

// trimStatistics keeps only the lines of some files. It needs the lock.
func (w *Warehouse) trimStatistics(tableID string, listed map[string]bool) error {
	if len(listed) == 0 {
		return os.Remove(w.statisticsFile(tableID))
	}
	var kept bytes.Buffer
	w.eachStatistics(tableID, func(s fileStatistics, line []byte) {
		if listed[s.File] {
			kept.Write(line)
			kept.WriteByte('\n')
		}
	})
	return replaceFile(w.statisticsFile(tableID), kept.Bytes())
}

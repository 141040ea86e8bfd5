package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func (s *Session) showPartitions(ctx context.Context, stmt *statement.ShowPartitions) (*memtable.Table, error) {
	names, err := s.partitionNames(ctx, stmt.Table, stmt.Partition)
	return listTable("partition", names...), err
}

// described returns a stored table, or for any other plan one that has only columns.
func (s *Session) described(ctx context.Context, p logical.Plan) (*catalog.Table, error) {
	if name, ok := p.(*logical.Relation); ok && s.temporary(name) == nil {
		if t, err := s.describedAtPath(ctx, name); err != nil || t != nil {
			return t, err
		}
		if t, err := s.findStored(ctx, name); err != nil || t != nil && len(t.Columns) > 0 {
			return t, err
		}
	}
	q, err := s.Analyze(ctx, p)
	if err != nil {
		return nil, err
	}
	columns := q.columns()
	if name, ok := p.(*logical.Relation); ok {
		if view := s.temporary(name); view != nil && len(view.Comments) == len(columns) {
			for i, comment := range view.Comments {
				columns[i].Comment = cmp.Or(comment, columns[i].Comment)
			}
		}
	}
	return &catalog.Table{Schema: table.Schema{Columns: columns}}, nil
}

func (s *Session) describe(ctx context.Context, stmt *statement.Describe) (*memtable.Table, error) {
	t, err := s.described(ctx, stmt.Query)
	if err != nil {
		return nil, err
	}
	if stmt.NamesOnly {
		return listTable("col_name", table.NamesOf(t.Columns)...), nil
	}
	rows := columnRows(t.Columns)
	if len(t.PartitionBy) > 0 {
		rows = append(rows, []string{"# Partition Information", "", ""}, []string{"# col_name", "data_type", "comment"})
		rows = append(rows, columnRows(t.Partitioning())...)
	}
	if stmt.Extended && t.Name != "" {
		rows = append(rows, []string{"", "", ""}, []string{"# Detailed Table Information", "", ""})
		rows = append(rows, detailRows(t)...)
	}
	return textTable([]string{"col_name", "data_type", "comment"}, append(rows, defaultRows(t.Columns)...)...), nil
}

func defaultRows(columns []catalog.Column) (rows [][]string) {
	for _, c := range columns {
		if c.Default != "" {
			rows = append(rows, []string{c.Name, c.TypeName(), c.Default})
		}
	}
	if rows == nil {
		return nil
	}
	return append([][]string{{"", "", ""}, {"# Column Default Values", "", ""}}, rows...)
}

func columnRows(columns []catalog.Column) [][]string {
	rows := make([][]string, len(columns))
	for i, c := range columns {
		if rows[i] = []string{c.Name, c.TypeName()}; c.Comment != "" {
			rows[i] = append(rows[i], c.Comment)
		}
	}
	return rows
}

func detailRows(t *catalog.Table) [][]string {
	kind, text := "MANAGED", ""
	if t.View != nil {
		kind, text = "VIEW", t.View.SQL
	} else if t.External {
		kind = "EXTERNAL"
	}
	return slices.DeleteFunc([][]string{
		{"Catalog", catalog.Name, ""},
		{"Database", t.Database, ""},
		{"Table", t.Name, ""},
		{"Type", kind, ""},
		{"Provider", t.Format, ""},
		{"Comment", t.Comment, ""},
		{"View Text", text, ""},
		{"Table Properties", spellProperties(t.Properties), ""},
		{"Location", secret.Redact(t.Location), ""},
		{"Storage Properties", spellProperties(t.Options), ""},
	}, func(row []string) bool { return row[1] == "" })
}

func spellProperties(properties map[string]string) string {
	if len(properties) == 0 {
		return ""
	}
	var pairs []string
	for _, pair := range shownProperties(properties) {
		pairs = append(pairs, pair[0]+"="+pair[1])
	}
	return "[" + strings.Join(pairs, ", ") + "]"
}

func (s *Session) describeColumn(ctx context.Context, stmt *statement.DescribeColumn) (*memtable.Table, error) {
	t, err := s.described(ctx, stmt.Table)
	if err != nil {
		return nil, err
	}
	i := table.Find(t.Columns, stmt.Column)
	if i < 0 {
		return nil, sqlerr.New(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "There is no column named `%s`.%s", stmt.Column, sqlerr.Suggest(stmt.Column, table.NamesOf(t.Columns)))
	}
	c := &t.Columns[i]
	return infoTable([]string{"col_name", c.Name}, []string{"data_type", c.TypeName()}, []string{"comment", cmp.Or(c.Comment, "NULL")}), nil
}

func (s *Session) describeDatabase(ctx context.Context, name string) (*memtable.Table, error) {
	_, d, err := s.database(ctx, name)
	if err != nil {
		return nil, err
	}
	return infoTable([]string{"Catalog Name", catalog.Name}, []string{"Namespace Name", d.Name}, []string{"Comment", d.Comment}, []string{"Location", d.Location}), nil
}

func infoTable(rows ...[]string) *memtable.Table {
	return textTable([]string{"info_name", "info_value"}, rows...)
}

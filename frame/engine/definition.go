package engine

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// showCreateTable gives the statement that would make a table or a view again, laid out as Spark's is. Secrets are redacted.
func (s *Session) showCreateTable(ctx context.Context, stmt *statement.ShowCreateTable) (*memtable.Table, error) {
	t, err := s.storedOnly(ctx, stmt.Table)
	if err != nil {
		return nil, err
	}
	clauses := tableClauses
	if t.View != nil {
		clauses = viewClauses
	} else if stmt.AsSerde {
		return nil, sqlerr.New(sqlerr.Unsupported, "SHOW CREATE TABLE AS SERDE is supported only for a view.")
	}
	present := slices.DeleteFunc(clauses(t), func(clause string) bool { return clause == "" })
	return listTable("createtab_stmt", strings.Join(present, "\n")+"\n"), nil
}

func tableClauses(t *catalog.Table) []string {
	var columns, keys []string
	for _, c := range t.Columns {
		columns = append(columns, columnDefinition(c))
	}
	for _, name := range t.PartitionBy {
		keys = append(keys, ddl.QuoteIfNeeded(name))
	}
	var partitioning, location string
	if keys != nil {
		partitioning = "PARTITIONED BY (" + strings.Join(keys, ", ") + ")"
	}
	if t.External {
		location = "LOCATION " + ddl.QuoteText(secret.Redact(asURL(t.Location)))
	}
	// A managed table keeps its rows as Parquet whatever it was declared as, which says how LOAD DATA reads.
	format, options := t.Format, t.Options
	if !t.External && t.LoadFormat != "" && t.LoadFormat != t.Format {
		format, options = t.LoadFormat, t.LoadOptions
	}
	return []string{
		listClause("CREATE TABLE "+catalog.Name+"."+t.String(), columns),
		"USING " + format,
		propertiesClause("OPTIONS", options),
		partitioning,
		commentClause(t.Comment),
		location,
		propertiesClause("TBLPROPERTIES", t.Properties),
	}
}

// asURL spells a local folder as Spark does, unless that would be read as another.
func asURL(location string) string {
	if url := "file:" + filepath.ToSlash(location); !files.IsURL(location) && files.LocalPath(url) == location {
		return url
	}
	return location
}

func viewClauses(view *catalog.Table) []string {
	var columns []string
	for _, c := range view.Columns {
		columns = append(columns, strings.TrimSpace(ddl.QuoteIfNeeded(c.Name)+" "+commentClause(c.Comment)))
	}
	var collation string
	if view.View.Collation != "" {
		collation = "DEFAULT COLLATION " + view.View.Collation
	}
	return []string{
		listClause("CREATE VIEW "+view.String(), columns),
		commentClause(view.Comment),
		collation,
		propertiesClause("TBLPROPERTIES", view.Properties),
		"WITH SCHEMA COMPENSATION",
		"AS " + view.View.SQL,
	}
}

func columnDefinition(c table.Column) string {
	typ := ddl.Declare(c.Type)
	if c.Length > 0 {
		typ = strings.ToUpper(c.TypeName())
	}
	words := []string{ddl.QuoteIfNeeded(c.Name), typ}
	if c.NotNull {
		words = append(words, "NOT NULL")
	}
	if c.Default != "" {
		words = append(words, "DEFAULT", c.Default)
	}
	if c.Comment != "" {
		words = append(words, commentClause(c.Comment))
	}
	return strings.Join(words, " ")
}

func listClause(head string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return head + " (\n  " + strings.Join(items, ",\n  ") + ")"
}

func commentClause(comment string) string {
	if comment == "" {
		return ""
	}
	return "COMMENT " + ddl.QuoteText(comment)
}

func propertiesClause(head string, properties map[string]string) string {
	var items []string
	for _, pair := range shownProperties(properties) {
		items = append(items, ddl.QuoteText(pair[0])+" = "+ddl.QuoteText(pair[1]))
	}
	return listClause(head, items)
}

// shownProperties returns each key and its value, in order of key and without secrets.
func shownProperties(properties map[string]string) (pairs [][]string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, []string{key, secret.Value(key, properties[key])})
	}
	return pairs
}

func (s *Session) showProperties(ctx context.Context, stmt *statement.ShowProperties) (*memtable.Table, error) {
	heading := []string{"key", "value"}
	if s.temporary(stmt.Table) != nil {
		return textTable(heading), nil
	}
	t, err := s.describedAtPath(ctx, stmt.Table)
	if t == nil && err == nil {
		t, err = s.storedOnly(ctx, stmt.Table)
	}
	if err != nil {
		return nil, err
	}
	if stmt.Key == nil {
		return textTable(heading, shownProperties(t.Properties)...), nil
	}
	key := *stmt.Key
	if value, ok := t.Properties[key]; ok {
		return textTable(heading, []string{key, secret.Value(key, value)}), nil
	}
	return textTable(heading, []string{key, fmt.Sprintf("Table %s.%v does not have property: %s", catalog.Name, t, key)}), nil
}

package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

var databaseWords = []string{"DATABASE", "SCHEMA", "NAMESPACE"}

// create reads a statement that starts with CREATE.
func (p *parser) create() logical.Statement {
	if p.atTemporaryView() {
		return p.createView()
	}
	p.Next()
	switch replace := p.Accept("OR", "REPLACE"); {
	case p.Accept("VIEW"):
		return p.createStoredView(replace)
	case replace && p.Is("TABLE"):
		return p.replaceTable(false)
	case replace:
		p.Unsupported("CREATE OR REPLACE " + p.Token().Key)
	case p.AcceptAny(databaseWords...):
		s := &statement.CreateDatabase{IfNotExists: p.Accept("IF", "NOT", "EXISTS"), Name: p.databaseName(), Comment: p.comment()}
		if p.IsAny("LOCATION", "WITH") {
			p.Unsupported("A location or properties for a database")
		}
		return s
	case !p.IsAny("EXTERNAL", "TABLE"):
		p.Unsupported("CREATE " + p.Token().Key)
	}
	return p.createTable()
}

// databaseName reads [spark_catalog.]name.
func (p *parser) databaseName() string {
	parts := p.dottedName()
	if len(parts) > 1 && strings.EqualFold(parts[0], catalog.Name) {
		parts = parts[1:]
	}
	return strings.Join(parts, ".")
}

func (p *parser) ifNotExists() io.Mode {
	if p.Accept("IF", "NOT", "EXISTS") {
		return io.Ignore
	}
	return io.ErrorIfExists
}

// createTable reads: [EXTERNAL] TABLE [IF NOT EXISTS] name [(columns)] {clause} [[AS] query]
func (p *parser) createTable() *statement.CreateTable {
	start, external := p.Token(), p.Accept("EXTERNAL")
	p.Expect("TABLE")
	s := &statement.CreateTable{Mode: p.ifNotExists(), Table: p.relation(), Options: map[string]string{}}
	if p.Accept("LIKE") {
		s.Like = p.relation()
	} else if p.Is("(") && !p.atQuery(0) {
		s.Columns = enclosedList(p, p.columnDefinition)
	}
	for seen := map[string]bool{}; ; {
		at := p.Token()
		if seen[at.Key] {
			p.Fail(at, "DUPLICATE_CLAUSES", "The clause %s is given twice.", at.Key)
		}
		if seen[at.Key] = true; !p.tableClause(s) {
			break
		}
		if seen["USING"] && (seen["ROW"] || seen["STORED"]) {
			p.Fail(at, sqlerr.ParseSyntax, "A table with USING cannot have ROW FORMAT or STORED AS.")
		}
	}
	if external && s.Location == "" {
		p.Fail(start, sqlerr.ParseSyntax, "An external table needs a LOCATION.")
	}
	if s.Like != nil && s.PartitionBy != nil {
		p.Fail(start, sqlerr.ParseSyntax, "A table that is LIKE another is partitioned as that one is.")
	}
	if at := p.Token(); p.Accept("AS") || p.atQuery(0) {
		if s.Like != nil || s.Columns != nil || slices.ContainsFunc(s.PartitionBy, func(c catalog.Column) bool { return c.Type != nil }) {
			p.Fail(at, sqlerr.ParseSyntax, "A table that is made from a query takes its columns' types from that query.")
		}
		s.Query = p.query()
	}
	return s
}

// replaceTable reads what follows [CREATE OR] REPLACE.
func (p *parser) replaceTable(mustExist bool) logical.Statement {
	at := p.Token()
	s := p.createTable()
	if s.Mode == io.Ignore {
		p.Fail(at, sqlerr.ParseSyntax, "A table cannot have both REPLACE and IF NOT EXISTS.")
	}
	s.Mode, s.MustExist = io.Overwrite, mustExist
	return s
}

// tableClause reads one clause of CREATE TABLE, and reports whether there was one.
func (p *parser) tableClause(s *statement.CreateTable) bool {
	switch at := p.Token(); {
	case p.Accept("USING"):
		parts := p.dottedName()
		s.Format = strings.ToLower(parts[len(parts)-1])
	case p.Accept("OPTIONS"):
		for key, value := range p.options() {
			if strings.EqualFold(key, "path") {
				p.setLocation(at, s, value)
			} else {
				s.Options[key] = value
			}
		}
	case p.Accept("LOCATION"):
		p.setLocation(at, s, p.textOrParameter())
	case p.Accept("PARTITIONED", "BY"):
		s.PartitionBy = enclosedList(p, p.partitionColumn)
	case p.Is("COMMENT"):
		s.Comment = p.comment()
	case p.Accept("TBLPROPERTIES"):
		s.Properties = p.options()
	case p.Accept("ROW", "FORMAT"):
		maps.Copy(s.Options, p.rowFormat())
		if s.Format == "" {
			s.Format = "hive"
		}
	case p.Accept("STORED", "AS"):
		if s.Format = storedAs[p.Token().Key]; s.Format == "" {
			p.Unsupported("STORED AS " + p.Token().Key)
		}
		p.Next()
	case p.IsAny("CLUSTERED", "CLUSTER", "SKEWED", "STORED"):
		p.Unsupported("CREATE TABLE with " + at.Key)
	default:
		return false
	}
	return true
}

var storedAs = map[string]string{"PARQUET": "parquet", "TEXTFILE": "hive", "JSONFILE": "json"}

func (p *parser) setLocation(at lex.Token, s *statement.CreateTable, path string) {
	if s.Location != "" {
		p.Fail(at, sqlerr.ParseSyntax, "Give the folder once: as LOCATION, or as the option path.")
	}
	if s.Location = path; path == "" {
		p.Fail(at, "INVALID_EMPTY_LOCATION", "The location is empty.")
	}
}

// rowFormat reads DELIMITED and its parts, and returns them under Hive's names.
func (p *parser) rowFormat() map[string]string {
	if p.Is("SERDE") {
		p.Unsupported("ROW FORMAT SERDE")
	}
	p.Expect("DELIMITED")
	options := map[string]string{}
	for _, part := range [][2]string{
		{"FIELDS TERMINATED BY", "field.delim"},
		{"ESCAPED BY", "escape.delim"},
		{"COLLECTION ITEMS TERMINATED BY", "collection.delim"},
		{"MAP KEYS TERMINATED BY", "mapkey.delim"},
		{"LINES TERMINATED BY", "line.delim"},
		{"NULL DEFINED AS", "serialization.null.format"},
	} {
		if p.Accept(strings.Fields(part[0])...) {
			options[part[1]] = p.Text()
		}
	}
	return options
}

func (p *parser) columnDefinition() catalog.Column { return p.columnNamed(p.Name()) }

func (p *parser) partitionColumn() catalog.Column {
	if p.Peek(1).Key == "(" {
		p.Unsupported("Partitioning by an expression")
	}
	if p.endsItem(1) {
		return catalog.Column{Name: p.Name()}
	}
	return p.columnDefinition()
}

// createStoredView reads: [IF NOT EXISTS] name [(columns)] [COMMENT 'text'] [TBLPROPERTIES (...)] AS query
func (p *parser) createStoredView(replace bool) logical.Statement {
	at := p.Token()
	s := &statement.CreateStoredView{Mode: p.ifNotExists(), View: p.relation()}
	if replace {
		if s.Mode == io.Ignore {
			p.Fail(at, sqlerr.ParseSyntax, "A view cannot have both OR REPLACE and IF NOT EXISTS.")
		}
		s.Mode = io.Overwrite
	}
	if p.Is("(") {
		s.Columns = enclosedList(p, func() catalog.Column { return catalog.Column{Name: p.Name(), Comment: p.comment()} })
	}
	s.Comment = p.comment()
	s.Collation = p.defaultCollation()
	if p.Accept("TBLPROPERTIES") {
		s.Properties = p.options()
	}
	p.schemaMode()
	p.Expect("AS")
	s.Text = p.storedText(func() { s.Query = p.query() })
	return s
}

// drop reads what follows DROP.
func (p *parser) drop() logical.Statement {
	if p.AcceptAny(databaseWords...) {
		s := &statement.DropDatabase{IfExists: p.Accept("IF", "EXISTS"), Name: p.databaseName()}
		s.Cascade = !p.Accept("RESTRICT") && p.Accept("CASCADE")
		return s
	}
	if !p.IsAny("TABLE", "VIEW") {
		p.Unsupported("DROP " + p.Token().Key)
	}
	s := &statement.Drop{View: p.Next().Key == "VIEW", IfExists: p.Accept("IF", "EXISTS"), Table: p.relation()}
	p.Accept("PURGE")
	return s
}

// partition reads PARTITION (name [= constant], ...), if present.
func (p *parser) partition() []statement.PartitionValue {
	if !p.Accept("PARTITION") {
		return nil
	}
	seen := map[string]bool{}
	return enclosedList(p, func() statement.PartitionValue {
		at := p.Token()
		item := statement.PartitionValue{Column: p.Name()}
		if seen[strings.ToLower(item.Column)] {
			p.Fail(at, "DUPLICATE_KEY", "The partition column `%s` is given twice.", item.Column)
		}
		if seen[strings.ToLower(item.Column)] = true; p.Accept("=") {
			item.Value = p.expression()
		}
		return item
	})
}

// insertIntoTable reads: INSERT (INTO | OVERWRITE) [TABLE] name [PARTITION (...)] [(columns) | BY NAME] [REPLACE WHERE condition] query
func (p *parser) insertIntoTable(tables []*logical.With) logical.Statement {
	s := p.insertTarget()
	s.Query = withTables(tables, p.query())
	return s
}

// insertTarget reads an INSERT up to its query.
func (p *parser) insertTarget() *statement.Insert {
	p.Next()
	s := &statement.Insert{Overwrite: p.Accept("OVERWRITE")}
	if !s.Overwrite {
		p.Expect("INTO")
	}
	p.Accept("TABLE")
	if s.Table, s.Partition = p.relation(), p.partition(); p.Is("IF") {
		p.Unsupported("INSERT with " + p.Token().Key)
	}
	if s.ByName = p.Accept("BY", "NAME"); !s.ByName && !p.atQuery(0) {
		s.Columns = p.optionalNames()
	}
	if !s.Overwrite && s.Partition == nil && p.Accept("REPLACE", "WHERE") {
		s.Replaces = p.expression()
	}
	return s
}

// load reads: [LOCAL] INPATH 'path' [OVERWRITE] INTO TABLE name [PARTITION (...)]
func (p *parser) load() logical.Statement {
	p.Accept("LOCAL")
	p.Expect("INPATH")
	s := &statement.Load{Path: p.textOrParameter(), Overwrite: p.Accept("OVERWRITE")}
	p.Expect("INTO", "TABLE")
	s.Table, s.Partition = p.relation(), p.partition()
	return s
}

// showColumns reads: (IN | FROM) table [(IN | FROM) database]
func (p *parser) showColumns() logical.Statement {
	if !p.Accept("IN") {
		p.Expect("FROM")
	}
	table := p.relation()
	if at := p.Token(); p.AcceptAny("IN", "FROM") {
		database := p.databaseName()
		if parts := len(table.Name); parts == 1 {
			table.Name = []string{database, table.Name[0]}
		} else if !strings.EqualFold(table.Name[parts-2], database) {
			p.Fail(at, "SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE", "The table is named as one of `%s`, not of `%s`.", table.Name[parts-2], database)
		}
	}
	return &statement.Describe{Query: table, NamesOnly: true}
}

// describeTable reads: [EXTENDED] table [column]
func (p *parser) describeTable() logical.Statement {
	extended, table := !p.endsItem(1) && p.AcceptAny("EXTENDED", "FORMATTED"), p.relation()
	if p.Is("PARTITION", "(") {
		p.Unsupported("DESCRIBE of a partition")
	}
	if p.Token().IsName() {
		return &statement.DescribeColumn{Table: table, Column: p.Name()}
	}
	return &statement.Describe{Query: table, Extended: extended}
}

package sql

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// otherStatements begin statements of Spark's that Glint does not run.
var otherStatements = []string{
	"ADD", "ALTER", "ANALYZE", "BEGIN", "CALL", "COMMENT", "COMMIT", "GRANT",
	"LIST", "REFRESH", "REVOKE", "ROLLBACK", "START",
}

func (p *parser) statement() logical.Plan {
	var s logical.Statement
	switch {
	case p.atStatementAbout("CREATE", "FUNCTION"):
		s = p.createFunction()
	case p.atStatementAbout("DROP", "FUNCTION"):
		s = p.dropFunction()
	case p.atStatementAbout("DROP", variableWords...):
		s = p.dropVariable()
	case p.Accept("DECLARE"):
		s = p.declare()
	case p.atSetVariables():
		s = p.setVariables()
	case p.Accept("EXECUTE", "IMMEDIATE"):
		return p.executeImmediate()
	case p.Is("CREATE"):
		s = p.create()
	case p.Accept("REPLACE"):
		s = p.replaceTable(true)
	case p.Accept("ALTER", "VIEW"):
		s = p.alterView()
	case p.Accept("ALTER", "TABLE"):
		s = p.alterTable()
	case p.Accept("COMMENT", "ON", "TABLE"):
		s = p.commentOnTable()
	case p.Accept("RESTORE"):
		s = p.restore()
	case p.Accept("VACUUM"):
		s = p.vacuum()
	case p.Accept("OPTIMIZE"):
		s = p.optimize()
	case p.Accept("DROP"):
		s = p.drop()
	case p.Accept("LOAD", "DATA"):
		s = p.load()
	case p.Accept("TRUNCATE", "TABLE"):
		s = &statement.Truncate{Table: p.relation(), Partition: p.partition()}
	case p.Accept("REFRESH", "TABLE"), p.Accept("REPAIR", "TABLE"), p.Accept("MSCK", "REPAIR", "TABLE"):
		s = &statement.Refresh{Table: p.relation()}
	case p.Accept("CACHE"):
		s = p.cache()
	case p.Accept("UNCACHE", "TABLE"):
		s = &statement.Uncache{IfExists: p.Accept("IF", "EXISTS"), Table: p.relation()}
	case p.Accept("CLEAR", "CACHE"):
		s = &statement.Uncache{}
	case p.Is("SHOW"):
		s = p.show()
	case p.Accept("SET"):
		s = p.set()
	case p.Accept("RESET"):
		s = &statement.Reset{Key: unquoted(p.Rest())}
	case p.Accept("USE"):
		p.modifier(databaseWords...)
		s = &statement.Use{Database: p.databaseName()}
	case p.AcceptAny("DESCRIBE", "DESC"):
		s = p.describe()
	case p.Accept("EXPLAIN"):
		s = p.explain()
	case p.IsAny(otherStatements...):
		p.Unsupported(p.Token().Key)
	default:
		tables := p.withClause()
		if s = p.change(tables); s != nil {
			break
		}
		fromFirst := p.Is("FROM")
		query := p.queryBody()
		if !fromFirst || !p.atInsert() {
			return withTables(tables, query)
		}
		s = p.multiInsert(tables, query)
	}
	return &logical.Command{Statement: s}
}

// modifier skips an optional word before a name.
func (p *parser) modifier(words ...string) {
	if p.Peek(1).IsName() {
		p.AcceptAny(words...)
	}
}

// onlyForm reads a statement's opening words, and refuses its other forms.
func (p *parser) onlyForm(form string, words ...string) {
	if !p.Accept(words...) {
		p.Fail(p.Token(), sqlerr.Unsupported, "The only form of this statement that is supported is %s.", form)
	}
}

func (p *parser) comment() string {
	if p.Accept("COMMENT") {
		return p.Text()
	}
	return ""
}

// usingClause reads: [(columns)] USING format [OPTIONS (...)]
func (p *parser) usingClause(at lex.Token) logical.Plan {
	read := &logical.Read{Origin: p.Origin(at)}
	if p.Accept("(") {
		read.Schema = ddl.Fields(p.Cursor)
		p.Expect(")")
	}
	var path string
	read.Format, path, read.Options = p.format()
	switch {
	case path == "" && read.Schema != nil && len(read.Options) == 0: // An option might be a misspelt path.
		return logical.NewScan("no files", memtable.New(read.Schema))
	case path == "":
		p.Fail(at, "UNABLE_TO_INFER_SCHEMA", "The view needs OPTIONS (path '...').")
	}
	read.Paths = []string{path}
	return read
}

// format reads USING and OPTIONS, and takes the path out of the options.
func (p *parser) format() (format, path string, options map[string]string) {
	p.Expect("USING")
	parts := p.dottedName() // org.apache.spark.sql.parquet is parquet
	if p.Accept("OPTIONS") {
		options = p.options()
	}
	for key, value := range options {
		if strings.EqualFold(key, "path") {
			path = value
			delete(options, key)
		}
	}
	return parts[len(parts)-1], path, options
}

// options reads: (key [=] value, ...)
func (p *parser) options() map[string]string {
	options := map[string]string{}
	enclosedList(p, func() (key string) {
		at := p.Token()
		if at.Kind == lex.String {
			key = p.Next().Value()
		} else {
			key = strings.Join(p.dottedName(), ".")
		}
		if _, repeated := options[key]; repeated {
			p.Fail(at, "DUPLICATE_KEY", "The option `%s` is given twice.", key)
		}
		if p.Accept("="); p.Token().Kind == lex.Number || p.IsAny("TRUE", "FALSE") {
			options[key] = strings.ToLower(p.Next().Text)
		} else {
			options[key] = p.textOrParameter()
		}
		return key
	})
	return options
}

// cache reads: [LAZY] TABLE name [[AS] query]
func (p *parser) cache() logical.Statement {
	s := &statement.Cache{Lazy: p.Accept("LAZY")}
	p.Expect("TABLE")
	if s.Table = p.relation(); p.Is("OPTIONS") {
		p.Unsupported("A storage level")
	}
	if p.Accept("AS") || p.atQuery(0) {
		s.Query = p.query()
	}
	return s
}

func (p *parser) set() logical.Statement {
	if p.Accept("TIME", "ZONE") {
		if p.IsAny("LOCAL", "INTERVAL") {
			p.Unsupported("SET TIME ZONE " + p.Token().Key)
		}
		return &statement.Set{Key: config.TimeZone.Key(), Value: p.textOrParameter()}
	}
	at := p.Token()
	key, value, assigns := strings.Cut(p.Rest(), "=")
	switch key = unquoted(key); {
	case strings.ContainsAny(key, " \t\n") || assigns && key == "":
		p.Fail(at, "INVALID_SET_SYNTAX", "Expected SET, SET key or SET key = value.")
	case assigns:
		return &statement.Set{Key: key, Value: unquoted(value)}
	case key == "-v":
		return &statement.ShowSettings{Verbose: true}
	}
	return &statement.ShowSettings{Key: key}
}

// unquoted trims the key or value of a setting, and drops its backquotes.
func unquoted(text string) string {
	text = strings.TrimSpace(text)
	if tokens := slices.Collect(lex.Tokens(text)); len(tokens) == 1 && tokens[0].Kind == lex.Backquoted {
		return tokens[0].Name()
	}
	return text
}

func (p *parser) show() logical.Statement {
	p.Next()
	show := &statement.Show{Pattern: "*"}
	switch {
	case p.Accept("COLUMNS"):
		return p.showColumns()
	case p.Accept("CREATE", "TABLE"):
		return p.showCreateTable()
	case p.Accept("TBLPROPERTIES"):
		return p.showProperties()
	case p.Accept("TABLE", "EXTENDED"):
		return p.showTableDetails()
	case p.Accept("PARTITIONS"):
		return &statement.ShowPartitions{Table: p.relation(), Partition: p.partition()}
	case p.Accept("CATALOGS"):
		show.Listing = statement.Catalogs
	case p.Accept("CURRENT") && p.AcceptAny(databaseWords...):
		show.Listing = statement.CurrentDatabase
	case p.AcceptAny("DATABASES", "SCHEMAS", "NAMESPACES"):
		show.Listing = statement.Databases
	case p.Accept("TABLES"):
		show.Listing = statement.Tables
	case p.Accept("VIEWS"):
		show.Listing = statement.Views
	case p.Accept("USER", "FUNCTIONS"):
		show.Listing = statement.UserFunctions
	case p.Accept("SYSTEM", "FUNCTIONS"):
		show.Listing = statement.SystemFunctions
	case p.Accept("FUNCTIONS"), p.Accept("ALL", "FUNCTIONS"):
		show.Listing = statement.Functions
	default:
		p.Unsupported("SHOW " + p.Token().Key)
	}
	if p.AcceptAny("FROM", "IN") {
		show.Database = p.databaseName()
	}
	if like := p.Accept("LIKE"); p.Token().IsName() {
		show.Pattern = p.Name()
	} else if like || p.Token().Kind == lex.String {
		show.Pattern = p.textOrParameter()
	}
	return show
}

func (p *parser) describe() logical.Statement {
	named := !p.endsItem(1)
	switch {
	case named && p.Accept("FUNCTION"):
		function := &statement.DescribeFunction{Extended: p.Accept("EXTENDED")}
		if function.Name = p.Token().Text; p.Token().Kind == lex.String {
			function.Name = p.Text()
		} else if p.Token().Kind == lex.Symbol {
			p.Next()
		} else {
			function.Name = strings.Join(p.dottedName(), ".")
		}
		return function
	case p.Peek(1).IsName() && p.Accept("HISTORY"):
		return p.describeHistory()
	case p.Peek(1).Kind != lex.End && !p.Is("DETECTION", ".") && !p.Is("DETECTION", ";") && p.Accept("DETECTION"):
		if p.Is("(") || p.atQuery(0) {
			return &statement.DescribeDetection{Query: p.query()}
		}
		return &statement.DescribeDetection{Query: p.relation()}
	case named && p.AcceptAny(databaseWords...):
		p.modifier("EXTENDED")
		return &statement.DescribeDatabase{Name: p.databaseName()}
	case p.Peek(1).Kind != lex.End && p.Accept("QUERY"), p.Is("("), !p.Is("TABLE") && p.atQuery(0):
		return &statement.Describe{Query: p.query()}
	}
	p.modifier("TABLE")
	return p.describeTable()
}

var explainModes = map[string]statement.ExplainMode{
	"FORMATTED": statement.Physical, "EXTENDED": statement.Extended, "ANALYZE": statement.Analyze,
}

func (p *parser) explain() logical.Statement {
	mode, given := explainModes[p.Token().Key]
	if given {
		p.Next()
	}
	if p.IsAny("COST", "CODEGEN", "LOGICAL", "CREATE", "INSERT") {
		p.Unsupported("EXPLAIN " + p.Token().Key)
	}
	return &statement.Explain{Mode: mode, Query: p.query()}
}

func (p *parser) insert(tables []*logical.With) logical.Statement {
	const form = "INSERT OVERWRITE DIRECTORY 'path' USING format"
	at := p.Token()
	if !p.Accept("INSERT", "OVERWRITE", "DIRECTORY") && !p.Accept("INSERT", "OVERWRITE", "LOCAL", "DIRECTORY") {
		return p.insertIntoTable(tables)
	}
	write := &statement.WriteDirectory{}
	if p.Token().Kind == lex.String || p.IsAny("?", ":") {
		write.Path = p.textOrParameter()
	}
	if !p.Is("USING") {
		p.onlyForm(form, "USING")
	}
	var optionPath string
	if write.Format, optionPath, write.Options = p.format(); (write.Path == "") == (optionPath == "") {
		p.Fail(at, sqlerr.ParseSyntax, "Give the folder once: after DIRECTORY, or as the option path.")
	}
	write.Path += optionPath
	write.Query = withTables(tables, p.query())
	return write
}

package sql

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/collation"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
)

// defaultCollation reads DEFAULT COLLATION, if present, and applies it to the rest of the text. It returns its name.
func (p *parser) defaultCollation() string {
	if p.Accept("DEFAULT", "COLLATION") {
		p.Collation = ddl.Collation(p.Cursor).Type().Collation
	}
	return p.Collation
}

// stringType returns the type of a string that names no collation.
func (p *parser) stringType() *columnar.Type {
	if p.Collation == "" {
		return columnar.String
	}
	return columnar.CollatedString(p.Collation)
}

// castType reads the type that a value is cast to.
func (p *parser) castType() *columnar.Type {
	first := p.Token()
	t := ddl.Type(p.Cursor)
	if p.Collation == "" {
		return t
	}
	for token := range lex.Tokens(p.TextSince(first)) {
		if token.Key == "COLLATE" {
			return t
		}
	}
	return collation.Replace(t, p.stringType())
}

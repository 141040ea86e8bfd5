package csv

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

// Merge matches the files' columns by name, and types each by the values of them all.
func (f *format) Merge(parts []files.Part) (columnar.Schema, error) {
	if err := f.checkHeaders(parts); err != nil {
		return nil, err
	}
	schema := f.merge(parts)
	for _, each := range parts {
		p := each.(*part)
		p.bind(schema, fieldnames.Match(schema, p.names()))
	}
	return schema, textfile.RequireColumns(schema)
}

func (f *format) merge(parts []files.Part) (schema columnar.Schema) {
	var evidence []csvcodec.Evidence
	var malformed int64
	for _, each := range parts {
		p := each.(*part)
		var positions []int
		schema, positions = fieldnames.Add(schema, p.names())
		evidence = append(evidence, make([]csvcodec.Evidence, len(schema)-len(evidence))...)
		for place, position := range positions {
			evidence[position].Merge(p.Evidence[place])
		}
		malformed += p.malformed
	}
	for i := range schema {
		if schema[i].Type = columnar.String; f.inferTypes {
			schema[i].Type = evidence[i].Type()
		}
	}
	return textfile.WithCorruptColumn(schema, f.tolerance, malformed)
}

// names leaves out the last columns if they have neither a name nor a value, as when
// every line ends with a separator.
func (p *part) names() []string {
	names := p.ColumnNames(p.Width)
	for len(names) > p.Required && p.Evidence[len(names)-1].Empty() {
		names = names[:len(names)-1]
	}
	return names
}

func (p *part) Schema() columnar.Schema {
	if p.given != nil {
		return p.given
	}
	return p.merge([]files.Part{p})
}

// bind notes the place in the file's records of each of the table's columns.
func (p *part) bind(schema columnar.Schema, places []int) {
	p.columns = make([]csvcodec.Column, len(schema))
	for i, place := range places {
		if p.columns[i] = (csvcodec.Column{Field: schema[i], Index: place}); place >= 0 && place < len(p.Evidence) {
			p.columns[i].Evidence = p.Evidence[place]
		}
	}
}

// bindGiven matches a stated schema to the header.
func (p *part) bindGiven() {
	stored := p.stored()
	var names []string
	if p.Names != nil && !p.byPosition {
		names = p.Names[:p.Required]
	}
	places, inOrder := fieldnames.Bind(stored, names)
	if inOrder {
		p.Width, p.Required = len(stored), len(stored)
	}
	if corrupt := p.tolerance.CorruptIndex(p.given); corrupt >= 0 {
		places = slices.Insert(places, corrupt, -1)
	}
	p.bind(p.given, places)
	p.Expect(p.columns)
}

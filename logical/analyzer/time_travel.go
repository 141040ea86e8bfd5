package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// timeTravel reads a table's folder with the option that picks a version. The columns are those of that version.
func (s scope) timeTravel(n *logical.TimeTravel) *relation {
	parts := n.Table.Name
	read := &logical.Read{Options: n.At, Origin: n.Table.Origin}
	table := s.storedUnlessHidden(parts)
	switch {
	case table != nil:
		s.noteTable(table)
		read.Format, read.Paths = table.Format, []string{table.Location}
	case len(parts) == 2 && s.IsFormat(parts[0]):
		read.Format, read.Paths = strings.ToLower(parts[0]), parts[1:]
	default:
		s.named(parts) // which fails if the name means nothing
	}
	if s.Stored == nil || !s.Stored.KeepsHistory(read.Format) {
		s.fail(sqlerr.Unsupported+".TIME_TRAVEL", "`%s` does not keep its earlier versions.", strings.Join(parts, "."))
	}
	r := s.read(read, tableKey{read: read})
	if table == nil {
		return r
	}
	return s.qualified(r, table.Name)
}

// storedUnlessHidden returns the stored table or view of a name, or nil if there is none or the name means something nearer.
func (s scope) storedUnlessHidden(parts []string) *catalog.Table {
	database, name, ok := catalog.Qualify(parts, s.database())
	if !ok || s.Stored == nil {
		return nil
	}
	for common := s.common; common != nil; common = common.parent {
		if slices.EqualFunc(parts, []string{common.Name}, strings.EqualFold) {
			return nil
		}
	}
	if s.temporaryView(parts) != nil {
		return nil
	}
	table, err := s.Stored.Lookup(s.ctx, database, name)
	s.refuse(err)
	return table
}

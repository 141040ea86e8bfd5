// Package icebergrest reads the tables of an Iceberg REST catalog. Importing it lets the setting glint.catalog.uri
// be such a catalog's address:
//
//	import _ "github.com/glintdf/glint/logical/catalog/icebergrest"
//
// The catalog says which metadata file is a table's current one, and package iceberg reads the table from there.
package icebergrest

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/iceberg"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

func init() {
	open := func(uri string, setting func(string) (string, bool)) (catalog.Store, error) {
		return store{clientFor(uri, setting)}, nil
	}
	catalog.Register("http", open)
	catalog.Register("https", open)
}

// A store has a database for each of the catalog's outermost namespaces.
type store struct{ *client }

func (s store) Open(t *catalog.Table, access *formats.Access) table.Table {
	return access.Folder(t.Location, &t.Schema)
}

func namespacePath(name string) string { return "namespaces/" + url.PathEscape(name) }

// A page is part of a list of namespaces or of tables.
type page struct {
	Namespaces  [][]string              `json:"namespaces"`
	Identifiers []struct{ Name string } `json:"identifiers"`
	Next        string                  `json:"next-page-token"`
}

// names returns those in a list, as the catalog spells them.
func (s store) names(ctx context.Context, path string) (names []string, _ error) {
	seen := map[string]bool{}
	for token := ""; !seen[token]; {
		seen[token] = true
		var p page
		if err := s.get(ctx, path+"?pageToken="+url.QueryEscape(token), &p); err != nil {
			return nil, err
		}
		for _, levels := range p.Namespaces {
			if len(levels) == 1 {
				names = append(names, levels[0])
			}
		}
		for _, identifier := range p.Identifiers {
			names = append(names, identifier.Name)
		}
		if token = p.Next; token == "" {
			return names, nil
		}
	}
	return nil, s.failed(errors.New("its list never ends"))
}

// inAnyCase calls try with a name, and if that is not found with the catalog's spelling of it in a list.
// Names come here in lower case, and a catalog may tell cases apart.
func (s store) inAnyCase(ctx context.Context, list, name string, try func(spelling string) error) error {
	if err := try(name); !errors.Is(err, errNotFound) {
		return err
	}
	names, err := s.names(ctx, list)
	names = slices.DeleteFunc(names, func(other string) bool { return other == name || !strings.EqualFold(other, name) })
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return errNotFound
	case len(names) > 1:
		return sqlerr.New("AMBIGUOUS_REFERENCE", "The catalog has both `%s` and `%s`, and names cannot differ only in case.", names[0], names[1])
	}
	return try(names[0])
}

// inNamespace calls try with the path of a database's namespace. It is no error if something is not found.
func (s store) inNamespace(ctx context.Context, database string, try func(path string) error) error {
	err := s.inAnyCase(ctx, "namespaces", database, func(spelling string) error { return try(namespacePath(spelling)) })
	if errors.Is(err, errNotFound) {
		return nil
	}
	return err
}

func (s store) Databases(ctx context.Context) ([]string, error) {
	names, err := s.names(ctx, "namespaces")
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (s store) Database(ctx context.Context, name string) (database *catalog.Database, _ error) {
	err := s.inNamespace(ctx, name, func(path string) error {
		var namespace struct{ Properties map[string]string }
		err := s.get(ctx, path, &namespace)
		if err == nil {
			database = &catalog.Database{Name: name, Comment: namespace.Properties["comment"], Location: namespace.Properties["location"]}
		}
		return err
	})
	return database, err
}

// Tables gives only their names, since all else would take a request for each.
func (s store) Tables(ctx context.Context, database string) (tables []*catalog.Table, _ error) {
	err := s.inNamespace(ctx, database, func(path string) error {
		names, err := s.names(ctx, path+"/tables")
		for _, name := range names {
			tables = append(tables, newTable(database, strings.ToLower(name)))
		}
		return err
	})
	return tables, err
}

func newTable(database, name string) *catalog.Table {
	return &catalog.Table{Database: database, Name: name, Schema: table.Schema{Format: iceberg.FormatName}, External: true}
}

// A loadedTable is the catalog's answer about one.
type loadedTable struct {
	Location string `json:"metadata-location"`
	Metadata struct {
		UUID    string `json:"table-uuid"`
		Updated int64  `json:"last-updated-ms"`
	} `json:"metadata"`
	Config map[string]string `json:"config"`
}

func (s store) Table(ctx context.Context, database, name string) (t *catalog.Table, _ error) {
	err := s.inNamespace(ctx, database, func(path string) error {
		return s.inAnyCase(ctx, path+"/tables", name, func(spelling string) error {
			var loaded loadedTable
			err := s.get(ctx, path+"/tables/"+url.PathEscape(spelling)+"?snapshots=refs", &loaded)
			if err == nil {
				t = loaded.describe(database, name)
			}
			return err
		})
	})
	return t, err
}

func (loaded *loadedTable) describe(database, name string) *catalog.Table {
	t := newTable(database, name)
	t.Location, t.Discovered, t.ID, t.Commit = loaded.Location, true, loaded.Metadata.UUID, loaded.Metadata.Updated
	switch {
	case strings.EqualFold(loaded.Config["scan-planning-mode"], "server"):
		t.Unreadable = sqlerr.New(sqlerr.Unsupported, "The catalog demands server-side scan planning for `%v`, which is not supported.", t)
	case t.Location == "":
		t.Unreadable = sqlerr.New(sqlerr.Unsupported, "The catalog names no metadata file for `%v`.", t)
	}
	return t
}

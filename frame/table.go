package frame

import (
	"context"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// Warehouse names the folder in which the session keeps its tables. The default is spark-warehouse, in the working
// directory. It is made when first written to.
func Warehouse(dir string) Option { return Config(config.WarehouseDir.Key(), dir) }

// Table is Session.Table in the default session.
func Table(name string) *DataFrame {
	step := Default().step()
	return step.frame(step.relation(name))
}

// Table returns the frame of the table or view that has this name, such as "orders" or "shop.orders", when an action runs.
func (s *Session) Table(name string) *DataFrame {
	step := s.step()
	return step.frame(step.relation(name))
}

func (s *step) relation(name string) *logical.Relation {
	relation := &logical.Relation{Name: []string{name}, Origin: s.origin}
	if parsed, ok := expr.ParseName(name, nil).(*expr.Name); ok {
		relation.Name = parsed.Parts
	}
	return relation
}

// SaveAsTable writes the rows to a table of the warehouse in one commit, and creates the table if need be. Append
// matches columns by name, and refuses a value that would lose digits. Overwrite replaces the columns too. The options are:
//
//   - "mergeSchema": add to the table the columns and fields that it lacks
//   - "partitionOverwriteMode": if "dynamic", Overwrite replaces only the partitions that get rows
//   - "replaceWhere": Overwrite replaces only the rows that meet this SQL condition
//   - "path": the folder of a new table, which is then external
func (w Writer) SaveAsTable(ctx context.Context, name string) error {
	s := &statement.CreateTable{Table: w.df.session.step().relation(name), Mode: w.to.Target.Mode, Options: map[string]string{}, Query: w.df.plan}
	for _, column := range w.to.Target.PartitionBy {
		s.PartitionBy = append(s.PartitionBy, catalog.Column{Name: column})
	}
	for key, value := range w.to.Options {
		if strings.EqualFold(key, "path") {
			s.Location = value
		} else {
			s.Options[key] = value
		}
	}
	return w.run(ctx, s)
}

// InsertInto adds the rows to an existing table, or in the mode Overwrite replaces its rows, as INSERT does. It matches
// columns by position, and takes the options "partitionOverwriteMode" and "replaceWhere" of SaveAsTable.
func (w Writer) InsertInto(ctx context.Context, name string) error {
	table := w.df.session.step().relation(name)
	if len(w.to.Target.PartitionBy) > 0 {
		return sqlerr.At(table.Origin, sqlerr.New(sqlerr.InvalidOptions, "InsertInto takes its partitioning from the table."))
	}
	return w.run(ctx, &statement.Insert{Table: table, Overwrite: w.to.Target.Mode == Overwrite, Exact: true, Options: w.to.Options, Query: w.df.plan})
}

func (w Writer) run(ctx context.Context, s logical.Statement) error {
	if w.df.err != nil {
		return w.df.session.engine.FailAction(ctx, w.df.text, w.df.err)
	}
	return w.df.session.engine.ExecuteAction(ctx, w.df.text, s)
}

// Delta writes the rows to the Delta Lake table in a folder, and creates the table if need be. It is SaveAsTable
// for a path, except that Overwrite keeps the columns unless the option "overwriteSchema" is true. With the options
// "txnAppId" and "txnVersion", a write that the application has made before does nothing.
func (w Writer) Delta(ctx context.Context, path string) error {
	if _, given := io.NewOptions(w.to.Options).Lookup("overwriteSchema"); !given {
		w = w.Option("overwriteSchema", false)
	}
	s := &statement.CreateTable{
		Table: &logical.Relation{Name: []string{"delta", path}, Origin: w.df.step().origin}, Format: "delta",
		Mode: w.to.Target.Mode, Options: w.to.Options, Query: w.df.plan,
	}
	for _, column := range w.to.Target.PartitionBy {
		s.PartitionBy = append(s.PartitionBy, catalog.Column{Name: column})
	}
	return w.run(ctx, s)
}

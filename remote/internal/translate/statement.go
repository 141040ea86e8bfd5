package translate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
)

// queryOf returns the query that a statement runs, stores or describes, or nil.
func queryOf(s logical.Statement) logical.Plan {
	switch s := s.(type) {
	case *statement.CreateView:
		return s.Query
	case *statement.CreateStoredView:
		return s.Query
	case *statement.AlterViewQuery:
		return s.Query
	case *statement.CreateTable:
		return s.Query
	case *statement.Insert:
		return s.Query
	case *statement.Merge:
		return s.Source
	case *statement.WriteDirectory:
		return s.Query
	case *statement.Explain:
		return s.Query
	case *statement.Describe:
		return s.Query
	case *statement.Cache:
		return cmp.Or[logical.Plan](s.Query, s.Table)
	}
	return nil
}

// checkStatement looks for differences in what a statement does with tables and files. The input is the relation of
// its query, or nil if that is in SQL.
func (t *Translator) checkStatement(s logical.Statement, input *pb.Relation) {
	switch s := s.(type) {
	case *statement.WriteDirectory:
		if !strings.EqualFold(s.Format, "parquet") {
			t.refuse(nil, "INSERT OVERWRITE DIRECTORY in the format %q, unlike DataFrame.Write,", s.Format)
		}
		t.checkOverwrite(nil, cmp.Or(s.Path, options{}.with(s.Options)["path"]))
	case *statement.MultiInsert:
		t.refuse(nil, "FROM with INSERTs after it, unlike separate INSERTs,")
	case *statement.Load:
		t.differs(storesOtherwise, s.Table.Origin, "LOAD DATA")
	case *statement.Insert:
		isStaged := config.PartitionOverwriteMode.Get(t.local.Settings()) == "dynamic" &&
			slices.ContainsFunc(s.Partition, func(p statement.PartitionValue) bool { return p.Value == nil })
		if s.Overwrite && !isStaged {
			t.checkTableOverwrite(s.Table, false)
		}
	case *statement.CreateTable:
		isText := slices.Contains([]string{"csv", "tsv", "json", "hive"}, strings.ToLower(s.Format))
		if isText || s.Location != "" && s.Query == nil {
			t.differs(storesOtherwise, s.Table.Origin, "A table of text, or over files that exist,")
		}
		if s.Mode == io.Overwrite && !strings.EqualFold(s.Format, "delta") { // which keeps the old rows until its commit
			if t.checkTableOverwrite(s.Table, true); s.Location != "" {
				t.checkOverwrite(input, s.Location)
			}
		}
	}
}

// deltaOptions are those that Spark passes over for other tables, so that it would replace every row, or append twice.
var deltaOptions = []string{"replaceWhere", "txnAppId"}

// Table returns the command of Writer.SaveAsTable, Writer.InsertInto or Writer.Delta.
func (t *Translator) Table(s logical.Statement) (*pb.Command, error) {
	query := queryOf(s)
	input, err := t.Relation(query)
	if err != nil {
		return nil, err
	}
	input, fields, err := t.Named(query, input)
	if err != nil {
		return nil, err
	}
	t.checkStatement(s, input)
	write := &pb.Write{Input: input, Mode: pb.Write_APPEND}
	switch s := s.(type) {
	case *statement.Insert:
		write.Table = &pb.Write_Table{Name: t.note(quote(s.Table.Name...), s.Table.Origin), Method: pb.Write_Table_INSERT}
		if write.Options = (options{}).with(s.Options); s.Overwrite {
			write.Mode = pb.Write_OVERWRITE
		}
	case *statement.CreateTable:
		write.Format, write.Mode, write.Options = new(cmp.Or(s.Format, "parquet")), writeModes[s.Mode], options{}.with(s.Options)
		if s.Format == "" {
			write.Table = &pb.Write_Table{Name: quote(s.Table.Name...), Method: pb.Write_Table_SAVE}
		} else {
			write.Path = &s.Table.Name[1]
		}
		write.PartitionBy = mapped(s.PartitionBy, func(column catalog.Column) string { return column.Name })
		if write.Input = t.guardPartitions(input, mapped(fields, (*pb.DataType_Field).GetName), write.PartitionBy); s.Location != "" {
			write.Options["path"] = s.Location
		}
	}
	for _, name := range deltaOptions {
		if _, given := write.Options[strings.ToLower(name)]; given && write.Table != nil {
			t.refuse(nil, "The option `%s`, unless it is given to Writer.Delta,", name)
		}
	}
	return &pb.Command{Write: write}, t.err
}

package hive

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// Spark keeps in a table's parameters what Hive's own fields cannot say.
const (
	sparkProvider = "spark.sql.sources.provider"
	sparkSchema   = "spark.sql.sources.schema"
)

// describe converts a table. One that cannot be read can still be listed.
func describe(database string, v value) *catalog.Table {
	parameters := v.fields[tableParameters].pairs()
	t := &catalog.Table{
		Database: database, Name: v.fields[tableName].text, Schema: table.Schema{Comment: parameters["comment"], Properties: parameters},
		External: v.fields[tableType].text == "EXTERNAL_TABLE", ID: fmt.Sprint(v.fields[tableCreated].number),
	}
	t.Commit, _ = strconv.ParseInt(parameters["transient_lastDdlTime"], 10, 64)
	if v.fields[tableType].text == "VIRTUAL_VIEW" {
		t.View = &catalog.ViewText{SQL: v.fields[tableViewText].text, Database: cmp.Or(parameters["view.catalogAndNamespace.part.1"], database)}
		t.View.Outputs = numbered(parameters, "view.query.out.col.")
	}
	if t.Unreadable = setColumns(t, v); isIceberg(t) {
		t.Unreadable = setIcebergStorage(t, v.fields[tableStorage])
	} else if t.View == nil {
		t.Unreadable = cmp.Or(setStorage(t, v.fields[tableStorage]), t.Unreadable)
		// Before Spark tracked partitions in the metastore, it found them in the folder.
		t.Discovered = !isHiveFormat(t) && (len(t.PartitionBy) == 0 || parameters["spark.sql.partitionProvider"] != "catalog")
	} else if len(t.View.Outputs) != len(t.Columns) {
		t.View.Outputs = nil
	}
	t.Properties = maps.Clone(parameters)
	maps.DeleteFunc(t.Properties, func(key, _ string) bool { return strings.HasPrefix(key, sparkSchema) })
	return t
}

func isHiveFormat(t *catalog.Table) bool {
	return strings.EqualFold(cmp.Or(t.Properties[sparkProvider], "hive"), "hive")
}

// numbered returns the values of prefix0, prefix1 and so on.
func numbered(parameters map[string]string, prefix string) (values []string) {
	for {
		value, ok := parameters[prefix+strconv.Itoa(len(values))]
		if !ok {
			return values
		}
		values = append(values, value)
	}
}

// A declaration is a column whose type is still text.
type declaration struct{ name, typ, comment string }

func declarations(list value) (columns []declaration) {
	for _, c := range list.items {
		columns = append(columns, declaration{c.fields[columnName].text, c.fields[columnType].text, c.fields[columnComment].text})
	}
	return columns
}

func setColumns(t *catalog.Table, v value) error {
	data, keys := declarations(v.fields[tableStorage].fields[storageColumns]), declarations(v.fields[tablePartitionKeys])
	if text := t.Properties[sparkSchema] + strings.Join(numbered(t.Properties, sparkSchema+".part."), ""); text != "" {
		schema, err := sparkjson.Parse(text)
		if err != nil {
			return sqlerr.New("CANNOT_READ_CORRUPTED_TABLE_PROPERTY", "Cannot read the schema that Spark stored for `%v`: %w.", t, err)
		}
		data, keys = merged(t, declarationsOf(schema), data, keys)
	}
	var columns []catalog.Column
	for _, d := range slices.Concat(data, keys) {
		column, err := catalog.ParseColumn(d.name, d.typ, d.comment)
		if err != nil {
			return sqlerr.New("UNSUPPORTED_DATATYPE", "The column `%s` of `%v` has the type %s, which is not supported.", d.name, t, d.typ)
		}
		columns = append(columns, column)
	}
	if len(data) == 0 {
		return sqlerr.New(sqlerr.CannotInferSchema, "The metastore has no columns for `%v`.", t)
	}
	t.Columns, t.PartitionBy = columns, table.NamesOf(columns[len(data):])
	return nil
}

// merged returns Spark's columns, which keep their case and their exact types, unless
// Hive has since changed those of one of its own tables.
func merged(t *catalog.Table, spark, hiveData, hiveKeys []declaration) (data, keys []declaration) {
	data = spark
	for _, name := range numbered(t.Properties, sparkSchema+".partCol.") {
		if i := slices.IndexFunc(data, func(d declaration) bool { return strings.EqualFold(d.name, name) }); i >= 0 {
			keys = append(keys, data[i])
			data = slices.Delete(data, i, i+1)
		}
	}
	spelling := func(d declaration) string { return strings.ToLower(d.name + " " + strings.ReplaceAll(d.typ, "`", "")) }
	same := func(a, b declaration) bool {
		x, _ := catalog.ParseColumn(a.name, a.typ, "")
		return x.Type == nil || spelling(declaration{name: a.name, typ: x.TypeName()}) == spelling(b)
	}
	if t.View == nil && isHiveFormat(t) && !slices.EqualFunc(slices.Concat(data, keys), slices.Concat(hiveData, hiveKeys), same) {
		return hiveData, hiveKeys
	}
	return data, keys
}

func declarationsOf(row *sparkjson.Type) (columns []declaration) {
	for _, f := range row.Fields {
		typ := typeSQL(f.Type)
		if typ == "string" {
			typ = cmp.Or(sparkjson.Metadata[string](f, "__CHAR_VARCHAR_TYPE_STRING"), typ)
		}
		columns = append(columns, declaration{f.Name, typ, sparkjson.Metadata[string](f, "comment")})
	}
	return columns
}

func typeSQL(t *sparkjson.Type) string {
	switch {
	case t == nil:
		return ""
	case t.Name == "array":
		return "array<" + typeSQL(t.ElementType) + ">"
	case t.Name == "map":
		return "map<" + typeSQL(t.KeyType) + "," + typeSQL(t.ValueType) + ">"
	case t.Name == "struct":
		var fields []string
		for _, f := range t.Fields {
			fields = append(fields, ddl.Quote(f.Name)+":"+typeSQL(f.Type))
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return t.Name
	}
}

func setStorage(t *catalog.Table, storage value) (err error) {
	location := storage.fields[storageLocation].text
	var refusal error
	if isHiveFormat(t) {
		t.Format, t.Options, refusal = hiveFormat(t, storage)
	} else {
		t.Format, t.Options = sparkFormat(t, storage)
		if path, ok := t.Options["path"]; ok {
			location = path // Hive's own field may be a placeholder.
		}
		delete(t.Options, "path")
	}
	switch {
	case strings.EqualFold(t.Properties["transactional"], "true"):
		return sqlerr.New(sqlerr.Unsupported, "The table `%v` is transactional, which is not supported.", t)
	case !formats.Default(config.Defaults()).Known(t.Format):
		return sqlerr.New(sqlerr.Unsupported, "The table `%v` is stored as %s, which this program cannot read.", t, t.Format)
	case refusal != nil:
		return refusal
	}
	if t.Location, err = readablePath(t, location); err != nil {
		return err
	}
	_, _, err = formats.Default(config.Defaults()).SplitOptions(t.Format, t.Options)
	return err
}

func isIceberg(t *catalog.Table) bool {
	return t.View == nil && (strings.EqualFold(t.Properties["table_type"], "iceberg") || strings.HasSuffix(t.Properties["storage_handler"], ".HiveIcebergStorageHandler"))
}

// setIcebergStorage locates a table by its current metadata file, which has its true columns. Hive's only approximate them.
func setIcebergStorage(t *catalog.Table, storage value) (err error) {
	t.Format, t.Discovered = "iceberg", true
	if t.Location, err = readablePath(t, cmp.Or(t.Properties["metadata_location"], storage.fields[storageLocation].text)); err != nil {
		return err
	}
	return formats.Default(config.Defaults()).CheckRead(t.Format, nil) // which names the import if it is missing
}

// sparkFormat reads the storage of a data source table. Its options' defaults are Spark's.
func sparkFormat(t *catalog.Table, storage value) (string, map[string]string) {
	provider := strings.ToLower(t.Properties[sparkProvider])
	format, options := provider[strings.LastIndexByte(provider, '.')+1:], map[string]string{}
	if format == "csv" {
		options = map[string]string{"header": "false", "delimiter": ",", "escape": `\`, "enforceschema": "true"}
	}
	for key, value := range storage.fields[storageSerde].fields[serdeParameters].pairs() {
		options[strings.ToLower(key)] = value
	}
	delete(options, "serialization.format")
	return format, options
}

// readablePath reads one of Hadoop's paths, which unlike a URI has no escapes.
func readablePath(t *catalog.Table, location string) (string, error) {
	if files.IsURL(location) && !strings.HasPrefix(location, "http") {
		return location, nil
	}
	path := files.LocalPath(location)
	if !filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path), "/") {
		return "", sqlerr.New(sqlerr.Unsupported, "The table `%v` has files at %q. Only object stores, and local and mounted folders, can be read.", t, location)
	}
	return path, nil
}

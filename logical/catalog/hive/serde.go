package hive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/hivetext"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// A serde is one of Hive's readers of rows, with the format that reads the same files.
type serde struct {
	class, inputFormat string // the ends of the Java classes' names
	format             string
	options            map[string]string
	// followed maps each property that the format can follow to the name of its option.
	followed map[string]string
	// assumed has the properties that would change the rows, each with the one value that the format reads by.
	assumed map[string]string
	// harmless has the prefixes of properties that change nothing for a reader.
	harmless []string
}

// delimiters are kept by tools even for tables that are not delimited text.
var delimiters = []string{"field.delim", "collection.delim", "colelction.delim", "mapkey.delim", "line.delim"}

var serdes = []serde{
	{
		class: ".LazySimpleSerDe", inputFormat: ".TextInputFormat", format: "hive",
		options:  map[string]string{"mode": "PERMISSIVE"}, // by this SerDe's definition, a value that does not fit is null
		followed: underOwnNames(hivetext.Properties),
		assumed: map[string]string{
			"serialization.last.column.takes.rest": "false", "serialization.escape.crlf": "false", "timestamp.formats": "",
			"hive.serialization.decode.binary.as.base64": "true", "textinputformat.record.delimiter": "\n",
		},
		harmless: []string{"hive.serialization.extend."}, // the format refuses the deeper nesting that they allow
	},
	{
		class: ".JsonSerDe", inputFormat: ".TextInputFormat", format: "json",
		options:  map[string]string{"readerCaseSensitive": "false"},
		followed: map[string]string{"timestamp.formats": "timestampFormat"},
		assumed: map[string]string{
			"json.binary.format": "base64", "text.null.empty.line": "false", "serialization.encoding": "UTF-8",
			"skip.header.line.count": "0", "skip.footer.line.count": "0", "textinputformat.record.delimiter": "\n",
		},
		harmless: append([]string{"text.ignore.extra.fields"}, delimiters...),
	},
	{
		class: ".ParquetHiveSerDe", inputFormat: ".MapredParquetInputFormat", format: "parquet",
		assumed:  map[string]string{"parquet.column.index.access": "false"},
		harmless: append([]string{"parquet.", "compression", "mergeschema"}, delimiters...),
	},
	{
		class: ".OrcSerde", inputFormat: ".OrcInputFormat", format: "orc",
		assumed:  map[string]string{"orc.force.positional.evolution": "false"},
		harmless: append([]string{"orc.", "compression", "mergeschema"}, delimiters...),
	},
}

func underOwnNames(properties []string) map[string]string {
	options := map[string]string{}
	for _, property := range properties {
		options[property] = property
	}
	return options
}

// hiveFormat reads the storage of a table or a partition that has a SerDe. For a format that is not
// supported it returns the class's name. The error names a property that the format would not follow.
func hiveFormat(t *catalog.Table, storage value) (format string, options map[string]string, err error) {
	if handler := cmp.Or(t.Properties["table_type"], t.Properties["storage_handler"]); handler != "" {
		return handler, nil, nil // such as HBase
	}
	info, inputFormat := storage.fields[storageSerde], storage.fields[storageInputFormat].text
	class := info.fields[serdeLibrary].text
	for _, s := range serdes {
		if !strings.HasSuffix(class, s.class) || !strings.HasPrefix(class, "org.apache.") {
			continue
		}
		if !strings.HasSuffix(inputFormat, s.inputFormat) {
			return cmp.Or(inputFormat, "an unknown format"), nil, nil
		}
		options, err = s.translate(t, info.fields[serdeParameters].pairs())
		return s.format, options, err
	}
	return cmp.Or(class, "an unknown format"), nil, nil
}

// translate returns the format's options for a SerDe's properties.
func (s *serde) translate(t *catalog.Table, own map[string]string) (map[string]string, error) {
	// Hive gives a SerDe the table's properties too. Most of those are about other things.
	properties := maps.Clone(own)
	for key, value := range t.Properties {
		if _, assumed := s.assumed[key]; assumed || s.followed[key] != "" {
			properties[key] = value
		}
	}
	options := map[string]string{}
	maps.Copy(options, s.options)
	if s.format == "hive" {
		options["field.delim"] = cmp.Or(properties["serialization.format"], "1")
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		value := properties[key]
		if !s.accepts(key, value) {
			return nil, sqlerr.New(sqlerr.Unsupported, "The table `%v` has the SerDe property %s = %q, which is not supported.", t, key, value)
		}
		if option := s.followed[key]; option != "" {
			options[option] = value
		}
	}
	return options, nil
}

func (s *serde) accepts(key, value string) bool {
	if assumed, ok := s.assumed[key]; ok {
		return strings.EqualFold(value, assumed)
	}
	switch key {
	case "timestamp.formats": // an option takes one pattern, and Hive a list or a word
		return s.followed[key] != "" && !strings.Contains(value, ",") && value != "millis"
	case "serialization.format", "path", "paths": // Hive's, Spark's and Glue's own notes
		return true
	}
	startsKey := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(key), prefix) }
	return s.followed[key] != "" || slices.ContainsFunc(s.harmless, startsKey)
}

// checkStoredAsTable refuses a partition that cannot be read as its table is.
func checkStoredAsTable(t *catalog.Table, partition string, storage value) error {
	format, options, err := hiveFormat(t, storage)
	if err == nil && (format != t.Format || !maps.Equal(options, t.Options)) {
		return sqlerr.New(sqlerr.Unsupported, "The partition %s of `%v` is stored in another format than the table.", partition, t)
	}
	return err
}

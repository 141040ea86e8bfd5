package hive

import (
	"context"
	"errors"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/glintdf/glint/sqlerr"
)

const (
	jsonSerde    = "org.apache.hive.hcatalog.data.JsonSerDe"
	textSerde    = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	parquetSerde = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
)

type properties = map[string]string

// A fakeTable is a table of one file, as a metastore describes it.
type fakeTable struct {
	serde, content   string
	columns          []declaration
	ofSerde, ofTable properties
}

// numberedFields writes a struct whose fields have any numbers.
func numberedFields(fields map[int16]argument) argument {
	return argument{thrift.STRUCT, func(ctx context.Context, p thrift.TProtocol) (err error) {
		for id, field := range fields {
			err = errors.Join(err, p.WriteFieldBegin(ctx, "", field.kind, id), field.write(ctx, p))
		}
		return errors.Join(err, p.WriteFieldStop(ctx))
	}}
}

func structList(items []argument) argument {
	return argument{thrift.LIST, func(ctx context.Context, p thrift.TProtocol) error {
		err := p.WriteListBegin(ctx, thrift.STRUCT, len(items))
		for _, item := range items {
			err = errors.Join(err, item.write(ctx, p))
		}
		return err
	}}
}

func textMap(pairs properties) argument {
	return argument{thrift.MAP, func(ctx context.Context, p thrift.TProtocol) error {
		err := p.WriteMapBegin(ctx, thrift.STRING, thrift.STRING, len(pairs))
		for key, text := range pairs {
			err = errors.Join(err, p.WriteString(ctx, key), p.WriteString(ctx, text))
		}
		return err
	}}
}

func (f fakeTable) describe(name, location string) argument {
	var columns []argument
	for _, c := range f.columns {
		columns = append(columns, structArgument(textArgument(c.name), textArgument(c.typ)))
	}
	inputFormat := "org.apache.hadoop.mapred.TextInputFormat"
	if f.serde == parquetSerde {
		inputFormat = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
	}
	return numberedFields(map[int16]argument{
		tableName: textArgument(name), tableParameters: textMap(f.ofTable),
		tableStorage: numberedFields(map[int16]argument{
			storageColumns: structList(columns), storageLocation: textArgument("file:" + location), storageInputFormat: textArgument(inputFormat),
			storageSerde: numberedFields(map[int16]argument{serdeLibrary: textArgument(f.serde), serdeParameters: textMap(f.ofSerde)}),
		}),
	})
}

// answer replies as the metastores of Hive 3 and 4 do, which keep insert-only tables from a client that does not claim them.
func answer(tables map[string]fakeTable, dir, method string, request value) (field int16, reply argument) {
	wanted := request.fields[1].fields[2].texts()
	switch method {
	case "get_database":
		return 0, structArgument(textArgument("default"))
	case "get_all_tables":
		return 0, listArgument(slices.Sorted(maps.Keys(tables)))
	case "get_table_req":
		wanted = []string{request.fields[1].fields[2].text}
	}
	claimed := request.fields[1].fields[3].fields[1].items
	claimsInsertOnly := slices.ContainsFunc(claimed, func(v value) bool { return v.number == 2 })
	var found []argument
	for _, name := range wanted {
		if tables[name].ofTable["transactional_properties"] == "insert_only" && !claimsInsertOnly {
			return 1, structArgument(textArgument("Your client does not appear to support insert-only tables."))
		}
		found = append(found, tables[name].describe(name, filepath.Join(dir, name)))
	}
	if method == "get_table_req" {
		return 0, structArgument(found[0])
	}
	return 0, structArgument(structList(found))
}

// serve starts a metastore on loopback, and returns a function that runs SQL against it.
func serve(t *testing.T, tables map[string]fakeTable) func(string) (string, error) {
	dir := t.TempDir()
	for name, table := range tables {
		if err := errors.Join(os.Mkdir(filepath.Join(dir, name), 0o777), os.WriteFile(filepath.Join(dir, name, "0"), []byte(table.content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		ctx := t.Context()
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			p := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), nil)
			method, _, sequence, headErr := p.ReadMessageBegin(ctx)
			request, bodyErr := readValue(ctx, p, thrift.STRUCT, 0)
			field, reply := answer(tables, dir, method, request)
			err := errors.Join(headErr, bodyErr, p.WriteMessageBegin(ctx, method, thrift.REPLY, sequence),
				numberedFields(map[int16]argument{field: reply}).write(ctx, p), p.Flush(ctx), conn.Close())
			if err != nil {
				t.Error(err)
			}
		}
	}()
	return func(text string) (string, error) {
		return run(t, "hive.metastore.uris", "thrift://"+listener.Addr().String(), text)
	}
}

func TestJSONKeysMatchInAnyCase(t *testing.T) {
	ask := serve(t, map[string]fakeTable{"users": {
		serde:   jsonSerde,
		columns: []declaration{{name: "username", typ: "string"}, {name: "home", typ: "struct<zipcode:int>"}, {name: "tags", typ: "map<string,int>"}},
		content: `{"userName":"ada","Home":{"ZipCode":7},"tags":{"Key":1}}` + "\n" + `{"USERNAME":"bob","Other":1}` + "\n" + `{"username":"cy"}`,
	}})
	got, err := ask("SELECT username, home.zipcode, tags['Key'] FROM users")
	if want := "ada\t7\t1\nbob\tNULL\tNULL\ncy\tNULL\tNULL\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestSerdePropertiesAreFollowedOrRefused(t *testing.T) {
	columns := []declaration{{name: "at", typ: "timestamp"}}
	refused := map[string]fakeTable{
		"mapping.at":                           {serde: jsonSerde, ofSerde: properties{"mapping.at": "time"}},
		"skip.header.line.count":               {serde: jsonSerde, ofTable: properties{"skip.header.line.count": "1"}},
		"timestamp.formats":                    {serde: textSerde, ofTable: properties{"timestamp.formats": "millis"}},
		"serialization.last.column.takes.rest": {serde: textSerde, ofSerde: properties{"serialization.last.column.takes.rest": "true"}},
		"quotechar":                            {serde: textSerde, ofSerde: properties{"quotechar": `"`}},
		"parquet.column.index.access":          {serde: parquetSerde, ofTable: properties{"parquet.column.index.access": "true"}},
	}
	tables := map[string]fakeTable{"dated": {
		serde: jsonSerde, columns: columns, content: `{"at":"03/02/2024 04:05"}`, ofTable: properties{"owner": "ada", "skip.header.line.count": "0"},
		ofSerde: properties{"timestamp.formats": "dd/MM/yyyy HH:mm", "serialization.format": "1", "field.delim": ","},
	}}
	nameOf := strings.NewReplacer(".", "_").Replace
	for property, table := range refused {
		table.columns = columns
		tables[nameOf(property)] = table
	}
	ask := serve(t, tables)
	if got, err := ask("TABLE dated"); err != nil || got != "2024-02-03 04:05:00\n" {
		t.Errorf("got %q, %v", got, err)
	}
	for property := range refused {
		if _, err := ask("TABLE " + nameOf(property)); !errors.Is(err, sqlerr.Unsupported) || !strings.Contains(err.Error(), property) {
			t.Errorf("%s: got %v", property, err)
		}
	}
}

func TestInsertOnlyTablesAreListedAndNotRead(t *testing.T) {
	columns := []declaration{{name: "n", typ: "int"}}
	ask := serve(t, map[string]fakeTable{
		"log":   {serde: textSerde, columns: columns, ofTable: properties{"transactional": "true", "transactional_properties": "insert_only"}},
		"plain": {serde: textSerde, columns: columns},
	})
	if got, err := ask("SHOW TABLES"); err != nil || got != "log\nplain\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ask("TABLE log"); !errors.Is(err, sqlerr.Unsupported) {
		t.Errorf("got %v", err)
	}
}

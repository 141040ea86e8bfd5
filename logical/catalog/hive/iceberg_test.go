package hive

import (
	"errors"
	"testing"

	ice "github.com/glintdf/glint/internal/icebergtest"
	_ "github.com/glintdf/glint/io/iceberg"
	"github.com/glintdf/glint/sqlerr"
)

func TestIcebergTables(t *testing.T) {
	orders := ice.New(t, ice.Fields("1 id long"))
	orders.Commit(orders.Parquet("a", "1 id long", 1))
	current := orders.Commit(orders.Parquet("b", "1 id long", 2))
	orders.Commit(orders.Parquet("never committed", "1 id long", 3))
	run := serve(t, map[string]fakeTable{"orders": {
		serde: textSerde, columns: []declaration{{name: "id", typ: "timestamp with local time zone"}},
		ofTable: properties{"table_type": "ICEBERG", "metadata_location": "file:" + current},
	}})
	for text, want := range map[string]string{"SELECT sum(id) FROM orders": "3\n", "SELECT sum(id) FROM orders VERSION AS OF 101": "1\n"} {
		if got, err := run(text); err != nil || got != want {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
	if _, err := run("DELETE FROM orders"); !errors.Is(err, sqlerr.Unsupported) {
		t.Error(err)
	}
}

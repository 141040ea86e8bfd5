package warehouse_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/sqlerr"
)

// The expected values have the form that Spark 4.1 gives.
func TestMetadataColumns(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir())
	rooted := "/" + strings.TrimPrefix(dir, "/")
	s := open(t, dir+"/warehouse")
	csv, written := dir+"/x é%.csv", time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)
	write(t, csv, "n\n1\n")
	must(t, os.Chtimes(csv, written, written))
	must(t, s.Set("spark.sql.session.timeZone", "UTC"))
	s.gives("SELECT _metadata.* FROM csv.`"+csv+"`", "file:"+rooted+"/x%20é%25.csv x%20é%25.csv 4 0 4 2024-03-01 12:00:00")
	s.gives("SELECT input_file_name() FROM csv.`"+csv+"`", "file://"+rooted+"/x%20é%25.csv")
	s.fails("SELECT _metadata.row_index FROM csv.`"+csv+"`", "FIELD_NOT_FOUND")
	s.fails("SELECT _metadata FROM range(1)", sqlerr.UnresolvedColumn)

	s.gives("INSERT OVERWRITE DIRECTORY '"+dir+"/p' USING parquet OPTIONS (rowGroupRows 30000) SELECT id FROM range(100000)", "")
	s.gives("INSERT OVERWRITE DIRECTORY '"+dir+"/a' USING arrow SELECT id FROM range(50000)", "")
	for _, from := range []string{"parquet.`" + dir + "/p`", "arrow.`" + dir + "/a`"} {
		s.gives("SELECT count(*) FROM "+from+" WHERE id % 7 = 3 AND id > 35000 AND _metadata.row_index != id", "0")
		s.gives("SELECT a.id, b._metadata.row_index FROM "+from+" a JOIN "+from+" b ON a.id + 9000 = b.id WHERE a._metadata.row_index = 5", "5 9005")
		s.fails("SELECT _metadata FROM "+from+" a, "+from+" b", sqlerr.AmbiguousReference)
	}

	s.gives("CREATE TABLE t PARTITIONED BY (k) AS SELECT id, id % 2 k FROM range(6)", "")
	s.gives("SELECT max(_metadata.row_index), count(*) FROM t GROUP BY _metadata.file_path", "2 3|2 3")
	s.gives("CACHE TABLE t; SELECT * FROM t WHERE _metadata.row_index = 1 ORDER BY id", "2 0|3 1")
	s.gives("CREATE TABLE own AS SELECT 7 _metadata; SELECT _metadata, input_file_name() LIKE '%/own/%' FROM own", "7 true")
}

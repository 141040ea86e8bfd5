package iceberg_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	ice "github.com/glintdf/glint/internal/icebergtest"
	_ "github.com/glintdf/glint/io/iceberg"
	"github.com/glintdf/glint/sqlerr"
)

const (
	idAndName = "1 id long, 2 name string"

	isDamaged     sqlerr.Condition = "ICEBERG_METADATA_DAMAGED"
	isUnsupported sqlerr.Condition = "ICEBERG_UNSUPPORTED_FEATURE"
	isAmbiguous   sqlerr.Condition = "ICEBERG_AMBIGUOUS_METADATA"
	noSnapshot    sqlerr.Condition = "ICEBERG_SNAPSHOT_NOT_FOUND"
)

// A site is a session and one table, which $t stands for in SQL.
type site struct {
	*ice.Table
	t       testing.TB
	session *frame.Session
}

func newSite(t testing.TB, fields string, options ...frame.Option) site {
	return site{Table: ice.New(t, fields), t: t}.with(options...)
}

// with returns the same table in a new session.
func (s site) with(options ...frame.Option) site {
	session, err := frame.NewSession(append(options, frame.Warehouse(s.t.TempDir()), frame.TimeZone("UTC"))...)
	s.must(err)
	s.t.Cleanup(func() { _ = session.Close() })
	s.session = session
	return s
}

// twoCommits returns a table with the rows 1 a, 2 b and then 3 c.
func twoCommits(t testing.TB) site {
	s := newSite(t, ice.Fields(idAndName))
	s.Commit(s.Parquet("a", idAndName, 1, "a"), s.Parquet("b", idAndName, 2, "b"))
	s.Commit(s.Parquet("c", idAndName, 3, "c"))
	return s
}

func (s site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// run returns the rows of a statement, with spaces between cells and bars between rows.
func (s site) run(text string) (string, error) {
	var rows [][]any
	err := s.session.SQL(strings.NewReplacer("$t", "iceberg.`"+s.Dir+"`", "$dir", s.Dir).Replace(text)).Collect(s.t.Context(), &rows)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimSpace(fmt.Sprintln(row...))
	}
	return strings.Join(lines, "|"), err
}

func (s site) gives(text, want string) {
	s.t.Helper()
	if got, err := s.run(text); err != nil || got != want {
		s.t.Errorf("%s\ngot  %q, %v\nwant %q", text, got, err, want)
	}
}

func (s site) fails(text string, want sqlerr.Condition, words string) {
	s.t.Helper()
	if _, err := s.run(text); !errors.Is(err, want) || !strings.Contains(err.Error(), words) {
		s.t.Errorf("%s\ngot %v, want %v with %q", text, err, want, words)
	}
}

func (s site) read(name string) []byte {
	content, err := os.ReadFile(s.Dir + "/" + name)
	s.must(err)
	return content
}

func (s site) rename(from, to string) { s.must(os.Rename(s.Dir+"/"+from, s.Dir+"/"+to)) }

func TestWaysToNameATable(t *testing.T) {
	s := twoCommits(t)
	s.gives("FROM $t", "1 a|2 b|3 c")
	s.gives("SELECT id FROM iceberg.`file:$dir/`", "1|2|3")
	s.gives("SELECT id FROM iceberg.`$dir/metadata/v2.metadata.json`", "1|2")
	s.gives("SELECT count(*) FROM iceberg.`$dir/metadata/v1.metadata.json`", "0")
	s.gives("SELECT _metadata.file_name, _metadata.row_index FROM $t WHERE id = 3", "c.parquet 0")
	s.gives("CREATE TABLE named USING iceberg LOCATION '$dir'", "")
	s.Evolve(ice.Fields("2 label string"))
	s.gives("SELECT label FROM named", "a|b|c")
	s.gives("SELECT name FROM named VERSION AS OF 101", "a|b")
	if n, err := frame.ReadIceberg(s.Dir).Count(t.Context()); n != 3 || err != nil {
		t.Error(n, err)
	}
	if n, err := s.session.Read().Option("versionAsOf", 101).Iceberg(s.Dir).Count(t.Context()); n != 2 || err != nil {
		t.Error(n, err)
	}
	s.fails("FROM iceberg.`$dir/data`", "ICEBERG_MISSING_METADATA", "not a table")
	s.fails("FROM iceberg.`$dir/metadata/v9.metadata.json`", isDamaged, "v9.metadata.json")
}

func TestTheCurrentMetadataFileOfAFolder(t *testing.T) {
	const count, id = "SELECT count(*) FROM $t", "-5c1e7a52-0b0c-4a8e-9d53-3b1f6f0a9e11.metadata.json"
	s := twoCommits(t)
	s.Write("metadata/12345678-0b0c-4a8e-9d53-3b1f6f0a9e11.metadata.json", []byte("a commit under way"))
	s.Write("metadata/version-hint.text", []byte("2\r\n")) // A writer sets it after its commit.
	s.gives(count, "3")
	s.Write("metadata/version-hint.text", []byte("4"))
	s.fails(count, isDamaged, "version-hint.text")
	s.must(os.Remove(s.Dir + "/metadata/version-hint.text"))

	s.rename("metadata/v3.metadata.json", "metadata/final.metadata.json")
	s.fails(count, isAmbiguous, "final.metadata.json")

	s.rename("metadata/final.metadata.json", "metadata/00010"+id)
	s.gives(count, "3")
	s.rename("metadata/v2.metadata.json", "metadata/00010-rival.metadata.json")
	s.fails(count, isAmbiguous, "00010-rival")
	s.Write("metadata/version-hint.text", []byte("00010-rival"))
	s.gives(count, "2")

	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := w.Write(s.read("metadata/00010" + id))
	s.must(errors.Join(err, w.Close()))
	s.Write("metadata/00011-x.gz.metadata.json", compressed.Bytes())
	s.fails(count, isAmbiguous, "00011-x")
	s.must(os.Remove(s.Dir + "/metadata/version-hint.text"))
	s.gives(count, "3")

	s.Metadata["table-uuid"] = "a table that was created in the folder of a dropped one"
	later := s.Save()
	info, err := os.Stat(later)
	s.must(err)
	s.must(os.Chtimes(later, info.ModTime(), info.ModTime().Add(1e10)))
	s.fails(count, isAmbiguous, "v4.metadata.json")
}

func TestACopyReadsItsOwnFiles(t *testing.T) {
	s := twoCommits(t)
	s.Commit(s.PositionDeletes("d", s.Dir+"/data/b.parquet", 0))
	s.must(os.Rename(s.Dir, s.Dir+" 2"))
	s.gives("SELECT id FROM iceberg.`$dir 2`", "1|3")
	t.Chdir(s.Dir + " 2")
	s.gives("SELECT id FROM iceberg.`.`", "1|3")

	// Where only the metadata file was copied, the others are still in their place.
	s = twoCommits(t)
	s.Write("copy/metadata/v3.metadata.json", s.read("metadata/v3.metadata.json"))
	s.gives("SELECT id FROM iceberg.`$dir/copy`", "1|2|3")
}

func TestTheEarliestFormOfVersion1(t *testing.T) {
	s := twoCommits(t)
	s.Metadata = ice.Object{
		"format-version": 1, "location": s.Dir, "schema": s.Metadata["schemas"].([]ice.Object)[0], "partition-spec": []int{}, "current-snapshot-id": 7,
		"snapshots": []ice.Object{{"snapshot-id": 7, "manifests": []string{s.Dir + "/metadata/m1-0.avro"}}},
	}
	s.Save()
	s.gives("FROM $t", "1 a|2 b")
	s.Metadata["current-snapshot-id"] = -1
	s.Save()
	s.gives("FROM $t", "")
}

func TestEarlierSnapshots(t *testing.T) {
	s := twoCommits(t)
	s.Metadata["refs"] = ice.Object{"first": ice.Object{"snapshot-id": 101, "type": "tag"}, "audit": ice.Object{"snapshot-id": 101, "type": "branch"}}
	s.Evolve(ice.Fields("1 id long"))
	s.gives("FROM $t VERSION AS OF 101", "1 a|2 b")
	s.gives("FROM $t VERSION AS OF 'first'", "1 a|2 b")
	s.gives("FROM $t VERSION AS OF 'audit'", "1|2")
	s.gives("FROM $t VERSION AS OF 'main'", "1|2|3")
	s.gives("FROM $t TIMESTAMP AS OF '1970-01-02 23:59:59.9999'", "1 a|2 b")
	s.gives("FROM $t TIMESTAMP AS OF '1970-01-03'", "1 a|2 b|3 c")
	s.fails("FROM $t TIMESTAMP AS OF '1970-01-01'", noSnapshot, "1970-01-01")
	s.fails("FROM $t VERSION AS OF 5", noSnapshot, "no snapshot 5")
	s.fails("FROM $t VERSION AS OF 'frist'", noSnapshot, "`first`")
	if got, err := s.run("DESCRIBE HISTORY $t"); err != nil || !strings.HasPrefix(got, "102 1970-01-03") || !strings.Contains(got, "|101 1970-01-02") {
		t.Error(got, err)
	}

	// A rollback makes the first snapshot current again.
	s.Metadata["current-snapshot-id"] = 101
	s.Metadata["snapshot-log"] = append(s.Metadata["snapshot-log"].([]ice.Object), ice.Object{"snapshot-id": 101, "timestamp-ms": 1e9})
	s.Save()
	s.gives("FROM $t", "1|2")
	s.gives("FROM $t TIMESTAMP AS OF '2000-01-01'", "1 a|2 b")
}

func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	for _, name := range []string{"metadata/v3.metadata.json", "metadata/snap-102.avro", "metadata/m1-0.avro", "data/b.parquet"} {
		s := twoCommits(t)
		content := s.read(name)
		check := func(damage string) {
			if got, err := s.run("FROM $t"); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "INTERNAL") {
				t.Errorf("%s %s: got %q, %v", name, damage, got, err)
			}
		}
		if strings.HasSuffix(name, ".avro") {
			s.CutBlock(name)
			check("without a block")
		}
		for size := 0; size < len(content); size += 1 + len(content)/20 {
			s.Write(name, content[:size])
			check(fmt.Sprint("cut to ", size))
		}
		if s.must(os.Remove(s.Dir + "/" + name)); !strings.HasSuffix(name, ".json") {
			check("removed")
		}
	}
}

func TestWhatCannotBeHonouredIsRefusedByName(t *testing.T) {
	for words, change := range map[string]func(site){
		"version 4":         func(s site) { s.Metadata["format-version"] = 4 },
		"the type vector":   func(s site) { s.Evolve(ice.Fields("1 id long, 3 v vector[3]")) },
		"encryption":        func(s site) { s.Commit(s.Parquet("e", idAndName).With("key_metadata", []byte("k"))) },
		"format lance":      func(s site) { s.Commit(s.Parquet("e", idAndName).With("file_format", "LANCE")) },
		"kind of content 3": func(s site) { s.Commit(s.Parquet("e", idAndName).With("content", 3)) },
	} {
		s := twoCommits(t)
		change(s)
		s.Save()
		s.fails("FROM $t", isUnsupported, words)
	}
}

func TestWritesAreRefused(t *testing.T) {
	s := twoCommits(t)
	s.gives("CREATE TABLE named USING iceberg LOCATION '$dir'", "")
	for _, statement := range []string{
		"INSERT INTO $t VALUES (4, 'd')", "INSERT OVERWRITE $t VALUES (4, 'd')", "DELETE FROM $t", "UPDATE $t SET id = 0", "TRUNCATE TABLE $t",
		"MERGE INTO $t a USING $t b ON a.id = b.id WHEN MATCHED THEN DELETE", "ALTER TABLE $t ADD COLUMNS (x INT)", "OPTIMIZE $t", "VACUUM $t",
		"RESTORE TABLE $t TO VERSION AS OF 101", "CREATE OR REPLACE TABLE $t USING iceberg AS SELECT 1 x",
	} {
		s.fails(statement, sqlerr.Unsupported, "read but not written")
		s.fails(strings.ReplaceAll(statement, "$t", "named"), sqlerr.Unsupported, "read but not written")
	}
	s.fails("CREATE TABLE iceberg.`$dir/new` USING iceberg AS SELECT 1 x", sqlerr.Unsupported, "read but not written")
	s.fails("CREATE TABLE similar LIKE named", sqlerr.Unsupported, "read but not written")
	s.fails("CREATE TABLE fresh (x INT) USING iceberg", sqlerr.Unsupported, "read but not written")
	if err := s.session.SQL("SELECT 1").Write().Save(t.Context(), "iceberg", s.Dir+"/new"); err == nil || !strings.Contains(err.Error(), "read but not written") {
		t.Error(err)
	}
	s.gives("FROM named", "1 a|2 b|3 c")
	s.gives("DROP TABLE named", "")
	s.gives("FROM $t", "1 a|2 b|3 c")
}

func TestPathsInMetadataObeyTheAllowList(t *testing.T) {
	const refused = "PATH_NOT_ALLOWED"
	outside := twoCommits(t)
	data := outside.Parquet("x", idAndName, 1, "secret")
	for name, change := range map[string]func(site){
		"x.parquet": func(s site) { s.Commit(data) },
		"..":        func(s site) { s.Commit(data.With("file_path", s.Dir+"/../../../../../../../../../.."+data.Path)) },
		"e.parquet": func(s site) { s.Commit(outside.Parquet("e", idAndName, 1, "a").Deleting(1)) },
		"p.parquet": func(s site) { s.Commit(outside.PositionDeletes("p", s.Dir+"/data/a.parquet", 0)) },
		"v.puffin":  func(s site) { s.Commit(outside.Vector("v", ice.File{Path: s.Dir + "/data/a.parquet"}, 0)) },
		"shelf://":  func(s site) { s.Commit(data.With("file_path", "shelf://bucket/x.parquet")) },
		"snap-102":  func(s site) { s.Metadata["snapshots"] = outside.Metadata["snapshots"] },
		"m1-0.avro": func(s site) {
			s.Write("metadata/snap-102.avro", outside.read("metadata/snap-101.avro"))
			s.Metadata["snapshots"].([]ice.Object)[1]["summary"] = nil
		},
	} {
		s := twoCommits(t)
		s = s.with(frame.AllowRead(s.Dir))
		s.gives("SELECT count(*) FROM $t", "3")
		change(s)
		s.Save()
		s.fails("FROM $t", refused, name)
	}
}

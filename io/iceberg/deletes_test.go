package iceberg_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	ice "github.com/glintdf/glint/internal/icebergtest"
	"github.com/glintdf/glint/sqlerr"
)

var seeds = flag.Int("seeds", 2, "how many random tables to try")

func TestTheScopeOfDeletesByPosition(t *testing.T) {
	s := newSite(t, ice.Fields("1 id long"))
	a, b := s.Parquet("a", "1 id long", 0, 1, 2, 3), s.Parquet("b", "1 id long", 10, 11)
	s.Commit(a, b, s.PositionDeletes("p", a.Path, 0, b.Path, 1, s.Dir+"/data/c.parquet", 0))
	s.Commit(s.Parquet("c", "1 id long", 20))
	s.gives("FROM $t", "1|2|3|10|20")
	s.gives("SELECT count(*), min(id), max(_metadata.row_index) FROM $t", "5 1 3")
	s.gives("FROM $t LIMIT 1 OFFSET 1", "2")
	s.Commit(s.Vector("v", a, 2)) // which takes the place of what the file p says about a
	s.gives("FROM $t", "0|1|3|10|20")

	gone := s.Parquet("d", "1 id long", 30)
	gone.Entry = ice.Object{"status": 2, "sequence_number": 1}
	s.Commit(gone)
	s.gives("FROM $t", "0|1|3|10|20")

	s.Write("data/v.puffin", slices.Replace(s.read("data/v.puffin"), 20, 21, 0xee))
	s.fails("FROM $t", isDamaged, "v.puffin")
	s.must(os.Remove(s.Dir + "/data/p.parquet"))
	s.fails("FROM $t VERSION AS OF 101", sqlerr.FailedReadFile, "p.parquet")
	s.Commit(s.Vector("w", a, 3))
	s.fails("FROM $t", isDamaged, "2 deletion vectors")
}

func TestEqualityDeletesOutliveChangesOfTheSchema(t *testing.T) {
	const columns = "1 a int, 2 b string, 3 n long"
	s := newSite(t, ice.Fields(columns))
	s.PartitionBy(ice.PartitionField{Source: 1, Transform: "identity", AvroType: ice.Int})
	s.Commit(s.Parquet("a", columns, int32(1), "x", 1, int32(1), nil, 2, int32(1), "y", 3, int32(1), "z", 4).In(1))
	s.Commit(s.Parquet("e", columns, int32(1), nil, 99).Deleting(2, 1).In(1))
	s.Evolve(ice.Fields("1 a int, 3 n long"))
	s.Evolve(ice.Fields("1 a long, 3 n long") + `,{"id": 4, "name": "b", "type": "string", "initial-default": "new"}`)
	s.gives("SELECT n FROM $t", "1|3|4")
	s.PartitionBy(ice.PartitionField{Source: 1, Transform: "void", AvroType: ice.Int})
	s.Commit(s.Parquet("f", "3 n long, 4 b string", 1, "new", 3, nil).Deleting(3, 4).In(nil))
	s.gives("SELECT n FROM $t", "3|4")
	s.Commit(s.Parquet("g", "3 n long", 4).Deleting(3, 4).In(nil))
	s.fails("FROM $t", sqlerr.FailedReadFile, "g.parquet: it lacks the field 4")
}

func TestEqualityDeletesOnANestedField(t *testing.T) {
	s := newSite(t, `{"id": 1, "name": "p", "type": {"type": "struct", "fields": [`+ice.Fields("2 x long, 3 k long")+`]}}`)
	stored := ice.Record("r", ice.Field(1, "p", ice.Record("p", ice.Field(2, "x", ice.Long), ice.Field(3, "k", ice.Long))))
	row := func(x int, k any) ice.Object { return ice.Object{"p": ice.Object{"x": x, "k": k}} }
	s.Commit(s.Avro("a", stored, row(1, 10), row(2, 20), row(3, nil), ice.Object{}))
	s.Commit(s.Avro("e", stored, row(0, 10), row(0, nil)).Deleting(3))
	s.gives("SELECT p.x FROM $t", "2")
	s.CutBlock("data/e")
	s.fails("FROM $t", isDamaged, "data/e")
}

func TestEqualityDeletesThatDoNotFitInMemory(t *testing.T) {
	const rows = 150_000
	s := newSite(t, ice.Fields("1 id long"), frame.MemoryLimit(32<<20))
	var all, deleted []any
	for id := range rows {
		if all = append(all, id); id%1000 != 0 {
			deleted = append(deleted, id)
		}
	}
	s.Commit(s.Parquet("a", "1 id long", all...))
	s.Commit(s.Parquet("e", "1 id long", deleted...).Deleting(1), s.Parquet("b", "1 id long", 1))
	s.gives("SELECT count(*), sum(id % 1000) FROM $t", "151 1")
}

// A modelRow is one that some commit has written.
type modelRow struct {
	file     ice.File
	index    int
	id, part int
	deleted  bool
}

// Each commit adds a file and deletes in one of the three ways, as a streaming job does.
func TestRandomDeletesAgainstAModel(t *testing.T) {
	const columns = "1 id long, 2 part long"
	for seed := range uint64(*seeds) {
		s, r := newSite(t, ice.Fields(columns)), rand.New(rand.NewPCG(seed, 18))
		s.PartitionBy(ice.PartitionField{Source: 2, Transform: "identity", AvroType: ice.Long})
		var model []*modelRow
		hasVector := map[string]bool{}
		for commit := range 16 {
			part, name := r.IntN(2), fmt.Sprint(commit)
			var values []any
			first := len(model)
			for index := range []int{5, 50, 7000}[r.IntN(3)] {
				model = append(model, &modelRow{index: index, id: r.IntN(40), part: part})
				values = append(values, model[len(model)-1].id, part)
			}
			data := s.Parquet("data"+name, columns, values...).In(part)
			for _, row := range model[first:] {
				row.file = data
			}
			files := []ice.File{data}
			switch part, id := r.IntN(2), r.IntN(40); r.IntN(3) {
			case 0:
				files = append(files, s.Parquet("equal"+name, "1 id long", id).Deleting(1).In(part))
				for _, row := range model[:first] {
					row.deleted = row.deleted || row.id == id && row.part == part
				}
			case 1:
				values = nil
				for _, row := range model {
					if row.part == part && row.id == id && !hasVector[row.file.Path] {
						row.deleted, values = true, append(values, row.file.Path, row.index)
					}
				}
				files = append(files, s.PositionDeletes("position"+name, values...).In(part))
			default:
				target := model[r.IntN(len(model))].file
				var indexes []uint64
				for _, row := range model {
					if row.file.Path == target.Path && !hasVector[target.Path] && (row.deleted || row.id == id) {
						row.deleted, indexes = true, append(indexes, uint64(row.index))
					}
				}
				if indexes != nil {
					files, hasVector[target.Path] = append(files, s.Vector("vector"+name, target, indexes...)), true
				}
			}
			s.Commit(files...)
			if limit := r.IntN(40); commit%3 == 0 {
				var want []string
				for _, row := range model {
					if !row.deleted && row.id <= limit && row.part == part {
						want = append(want, fmt.Sprint(row.id))
					}
				}
				query := fmt.Sprintf("SELECT id FROM $t WHERE id <= %d AND part = %d", limit, part)
				if got, err := s.run(query); err != nil || got != strings.Join(want, "|") {
					t.Fatalf("seed %d, commit %d: %s gives %d rows for %d, %v", seed, commit, query, strings.Count(got, "|")+1, len(want), err)
				}
			}
		}
	}
}

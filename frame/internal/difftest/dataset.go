package difftest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// A dataset is the tables that a run of queries reads, and the session's time zone.
type dataset struct {
	seed   uint64
	zone   string
	tables []table
	// extreme says whether tables and literals have extreme values.
	extreme bool
	// whole says that each table is one small file, so that its rows have the same positions in every format.
	whole bool
}

// A table has a column for each domain. Its column id is a key.
type table struct {
	name string
	rows [][]string
	// The table repeats its rows so many times, each time with other keys.
	copies int
	// size is the number of rows, with their copies and before any shrinking.
	size int
	// schema and batch hold the rows once a session has evaluated them.
	schema columnar.Schema
	batch  *columnar.Batch
}

// newDataset makes the tables big, mid and few. In most datasets all three are tiny, since most faults need few rows.
func newDataset(seed uint64, mostRows, copies int) *dataset {
	r := rand.New(rand.NewPCG(seed, 0))
	d := &dataset{seed: seed, zone: []string{"UTC", "UTC", "America/Los_Angeles", "Asia/Kolkata"}[r.IntN(4)], extreme: r.IntN(3) == 0}
	sizes := []int{8 + r.IntN(12), 6 + r.IntN(7), 3 + r.IntN(5)}
	switch {
	case seed%8 == 5: // an empty table, or one row
		sizes[2] = r.IntN(2)
	case seed%64 == 7: // more than one batch
		sizes[0], sizes[1] = 4200+r.IntN(2000), 100+r.IntN(1000)
	case seed%8 == 3:
		sizes[0], sizes[1] = 70+r.IntN(300), 10+r.IntN(70)
	}
	d.whole = seed%2 == 0 && copies <= 1
	stride := []int{1, 1, 1, 1, 1, 1, 2, 100_003}[r.IntN(8)]
	for i, name := range []string{"big", "mid", "few"} {
		t := table{name: name, size: min(sizes[i], mostRows)}
		t.rows = make([][]string, t.size)
		for c := range domains {
			next := d.columnOf(r, c, min(sizes[r.IntN(2)], mostRows), stride)
			for row := range t.rows {
				t.rows[row] = append(t.rows[row], next(row))
			}
		}
		if r.IntN(2) == 0 {
			r.Shuffle(t.size, func(i, j int) { t.rows[i], t.rows[j] = t.rows[j], t.rows[i] })
		}
		if t.copies = 1; i < 2 && stride < 10 {
			t.copies, t.size = max(copies, 1), t.size*max(copies, 1)
		}
		d.tables = append(d.tables, t)
	}
	return d
}

// columnOf chooses how the values of a column are spread. Keys are multiples of stride, and refer to a table of so many rows.
func (d *dataset) columnOf(r *rand.Rand, c, referred, stride int) func(row int) string {
	if c == 0 {
		return func(row int) string { return fmt.Sprint(row * stride) }
	}
	domain := &domains[c]
	values := domain.values(d.extreme)
	nulls := []float64{0, 0, 0, 0, 0.1, 0.1, 0.1, 0.1, 0.2, 0.3, 0.3, 0.9}[r.IntN(12)]
	varied := []float64{0, 0, 0.2, 0.95}[r.IntN(4)]
	skew := []float64{0, 0, 0, 0.8}[r.IntN(4)]
	repeats := []float64{0, 0, 0, 0.7}[r.IntN(4)]
	last := "NULL"
	return func(row int) string {
		switch {
		case row > 0 && r.Float64() < repeats:
		case r.Float64() < nulls:
			last = "NULL"
		case r.Float64() < skew:
			last = values[0]
		case c < keyDomains && r.IntN(8) > 0:
			last = fmt.Sprint(r.IntN(referred+2) * stride)
		case r.Float64() < varied:
			last = domain.varied(r)
		default:
			last = values[r.IntN(len(values))]
		}
		return last
	}
}

// query returns the SQL of a table's rows, with those columns that keep accepts.
func (t table) query(keep func(name string) bool) string {
	var items, names []string
	tuples := make([]string, max(len(t.rows), 1))
	for c, domain := range domains {
		if c > 0 && !keep(domain.name) {
			continue
		}
		value := domain.name
		if c < keyDomains && t.copies > 1 {
			value = fmt.Sprintf("try_add(cast(%s AS %s), int(copy) * %d)", value, domain.sqlType, 2*t.size/t.copies)
		}
		items, names = append(items, fmt.Sprintf("cast(%s AS %s) %s", value, domain.sqlType, domain.name)), append(names, domain.name)
		for i := range tuples {
			if len(t.rows) == 0 {
				tuples[i] += ", NULL"
			} else {
				tuples[i] += ", " + t.rows[i][c]
			}
		}
	}
	for i, tuple := range tuples {
		tuples[i] = "(" + tuple[2:] + ")"
	}
	text := fmt.Sprintf("SELECT %s FROM VALUES %s v(%s)", strings.Join(items, ", "), strings.Join(tuples, ", "), strings.Join(names, ", "))
	if t.copies > 1 {
		text += fmt.Sprintf(", range(%d) copies(copy)", t.copies)
	}
	if len(t.rows) == 0 {
		text += " LIMIT 0"
	}
	return text
}

func everyColumn(string) bool { return true }

// script returns statements that repeat a query, with the tables and columns that it mentions.
func (d *dataset) script(query string) string {
	mentions := func(word string) bool { return regexp.MustCompile(`\b` + word + `\b`).MatchString(query) }
	statements := []string{"SET TIME ZONE '" + d.zone + "'"}
	for _, t := range d.tables {
		if mentions(t.name) {
			statements = append(statements, "CREATE OR REPLACE TEMP VIEW "+t.name+" AS "+t.query(mentions))
		}
	}
	return strings.Join(append(statements, query), ";\n") + ";"
}

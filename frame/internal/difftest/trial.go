package difftest

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// queriesPerDataset is how many consecutive seeds share their tables.
const queriesPerDataset = 100

// A trial is one query over one dataset.
type trial struct {
	*dataset
	seed  int
	tape  *tape
	query *query
}

// A series makes the trials of one kind.
type series struct {
	build    func(*generator) *query
	portable bool
	// A table has at most so many rows, of which the larger two then hold so many copies.
	mostRows, copies int
	latest           *dataset
	used             map[*rule]int
}

func (s *series) trial(seed int) trial {
	if tables := uint64(seed / queriesPerDataset); s.latest == nil || s.latest.seed != tables {
		s.latest = newDataset(tables, s.mostRows, s.copies)
	}
	return s.generate(trial{dataset: s.latest, seed: seed}, &chooser{random: rand.New(rand.NewPCG(uint64(seed), 1)), played: &tape{}})
}

func (s *series) generate(t trial, c *chooser) trial {
	if s.used == nil {
		s.used = map[*rule]int{}
	}
	c.taped, c.finished = &tape{}, map[string][]*tape{}
	t.query = s.build(&generator{chooser: c, dataset: t.dataset, portable: s.portable, used: s.used})
	t.tape = c.taped
	return t
}

func (t trial) sql() string { return printer{}.statement(t.query) }

func (t trial) String() string { return fmt.Sprintf("-- seed %d\n%s", t.seed, t.script(t.sql())) }

// shrink returns a smaller trial that still fails, after at most so many attempts.
func (s *series) shrink(t trial, attempts int, fails func(trial) bool) trial {
	try := func(smaller trial) bool {
		if attempts--; attempts < 0 || !fails(smaller) {
			return false
		}
		t = smaller
		return true
	}
	tried := map[string]bool{}
	shrinkQuery := func() bool {
		length := len(t.sql())
		for simpler := range t.tape.simpler() {
			smaller := s.generate(t, &chooser{played: simpler})
			if text := smaller.sql(); len(text) < length && !tried[text] {
				if tried[text] = true; try(smaller) {
					return true
				}
			}
		}
		return false
	}
	for attempts > 0 && shrinkQuery() {
		continue
	}
	for i := range t.tables {
		for step := len(t.tables[i].rows); step > 0 && !t.query.isProbe(); step /= 2 {
			for from := 0; from < len(t.tables[i].rows) && attempts > 0; {
				if !try(t.withoutRows(i, from, from+step)) {
					from += step
				}
			}
		}
	}
	return t
}

func (t trial) withoutRows(i, from, to int) trial {
	d, rows := *t.dataset, t.tables[i].rows
	d.tables = slices.Clone(d.tables)
	d.tables[i] = table{name: d.tables[i].name, copies: d.tables[i].copies, size: d.tables[i].size, rows: slices.Concat(rows[:from], rows[min(to, len(rows)):])}
	t.dataset = &d
	return t
}

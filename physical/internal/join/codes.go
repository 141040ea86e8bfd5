package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// codeMatches holds the build row of each entry of the dictionary that a worker's
// probe key last came in, so that strings are hashed and compared once each.
type codeMatches struct {
	uses columnar.DictionaryUse
	rows []int32 // by code; -1 for none
	// several is set once a key is found twice among the build rows.
	several bool
}

// match returns the pairs of rows with equal keys, if it can tell them.
func (m *codeMatches) match(a *columnar.Arena, t *table, keys *columnar.Batch) (probe, build []int32, ok bool) {
	if len(keys.Columns) != 1 || t.index.entries == nil || m.several {
		return nil, nil, false
	}
	key := keys.Columns[0]
	byCode, first := m.uses.Observe(key, key.Len)
	if first {
		m.fill(a, t, key.Base)
	}
	if !byCode || m.several {
		return nil, nil, false
	}
	build = columnar.Gather(a, m.rows, key.Codes)
	found := columnar.Alloc[bool](a, len(build))
	for i, row := range build {
		found[i] = row >= 0
	}
	probe = columnar.Where(a, found)
	return probe, columnar.Gather(a, build, probe), true
}

func (m *codeMatches) fill(a *columnar.Arena, t *table, entries *columnar.Vector) {
	defer a.Release(a.Mark())
	m.rows = append(m.rows[:0], columnar.Filled[int32](a, entries.Len, -1)...)
	keys := &columnar.Batch{Columns: []*columnar.Vector{entries}, Len: entries.Len}
	rows, buckets, tags := t.index.locate(a, keys)
	c := t.index.candidates(a, rows, buckets, tags)
	for mark := a.Mark(); c.next < len(c.rows) && !m.several; a.Release(mark) {
		codes, build := t.pairs(a, keys, c, everyCandidate, exec.StepRows)
		for i, code := range codes {
			m.several = m.several || m.rows[code] >= 0
			m.rows[code] = build[i]
		}
	}
}

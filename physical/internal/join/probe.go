package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// A lookup is one batch being matched against a table.
type lookup struct {
	*joiner
	w     *exec.Worker
	table *table
	batch *columnar.Batch
	keys  *columnar.Batch
	// matched says which rows have had a match. It is nil if that does not matter.
	matched []bool
	// settled says which rows need no further match. It is nil if all do.
	settled []bool
}

// probeAll joins a batch with a table that holds every build row it could match.
func (j *joiner) probeAll(w *exec.Worker, t *table, batch *columnar.Batch) error {
	if j.AsOf != nil {
		return j.probeAsOf(w, t, batch)
	}
	if !j.probe.emits.tracksMatches() {
		return j.match(w, t, batch, nil)
	}
	matched := columnar.Zeros[bool](w.Arena, batch.Len)
	if err := j.match(w, t, batch, matched); err != nil {
		return err
	}
	return j.emitUnpaired(w, &j.probe, batch, matched)
}

// match emits the pairs of a batch and a table, and records who has matched.
func (j *joiner) match(w *exec.Worker, t *table, batch *columnar.Batch, matched []bool) error {
	if j.alternatives != nil {
		return j.matchAlternatives(w, t, batch, matched)
	}
	a, x := w.Arena, &t.index
	p := lookup{joiner: j, w: w, table: t, batch: batch, keys: batch.Pick(a, j.probe.Keys).Dense(a), matched: matched}
	quota := everyCandidate
	// Where one match settles a row, candidates are tried in growing rounds, so a
	// key with many duplicates on both sides takes linear time.
	switch {
	case j.emitsPairs || x.isUnique():
	case matched != nil:
		p.settled, quota = matched, 1
	case j.Residual == nil:
		p.matched, p.settled, quota = columnar.Zeros[bool](a, batch.Len), columnar.Zeros[bool](a, batch.Len), 1
	}
	if probeRows, buildRows, ok := t.byCode[w.Index].match(a, t, p.keys); ok {
		return p.consider(probeRows, buildRows)
	}
	rows, buckets, tags := x.locate(a, p.keys)
	if x.starts == nil {
		return p.consider(rows, columnar.Gather(a, x.rows, buckets))
	}
	if x.unique {
		rows, partners := x.partners(a, rows, buckets, tags)
		return p.consider(t.verified(a, p.keys, rows, partners))
	}
	c := x.candidates(a, rows, buckets, tags)
	if x.envelopes != nil {
		x.envelopes.narrow(a, c, batch, j.probe.Bounds)
	}
	for ; len(c.rows) > 0; c.drop(a, p.settled) {
		for mark := a.Mark(); c.next < len(c.rows); a.Release(mark) {
			if err := p.consider(t.pairs(a, p.keys, c, quota, j.task.BatchRows)); err != nil {
				return err
			}
		}
		if p.settled == nil {
			break
		}
		quota = min(8*quota, j.task.BatchRows)
	}
	return nil
}

// consider takes pairs with equal keys, and acts on those that match.
func (p *lookup) consider(probeRows, buildRows []int32) error {
	if err := p.w.Err(); err != nil || len(probeRows) == 0 {
		return err
	}
	a, t := p.w.Arena, p.table
	if p.Residual != nil {
		passing, err := p.passing(p.w, p.batch, probeRows, t.rows, buildRows)
		if err != nil {
			return err
		}
		probeRows, buildRows = keepPairs(a, probeRows, buildRows, passing)
	}
	if err := p.record(probeRows, buildRows); err != nil || !p.emitsPairs {
		return err
	}
	return p.emitPairs(p.w, pick(a, p.batch, probeRows), t.rows, buildRows)
}

// record notes the matches for the rows that are later emitted alone.
func (p *lookup) record(probeRows, buildRows []int32) error {
	if marks := p.table.matched; marks != nil && !p.build.once && p.settled == nil {
		marks.setAll(p.w.Arena, buildRows)
	} else if marks != nil {
		for i, row := range buildRows {
			again := marks.set(row)
			if again && p.build.once {
				return tooManyRows()
			}
			// Whoever marked this row's first match goes on to mark the others.
			if again && p.settled != nil && !p.matched[probeRows[i]] {
				p.settled[probeRows[i]] = true
			}
			if p.settled != nil {
				p.matched[probeRows[i]] = true
			}
		}
	}
	if p.probe.emits.tracksMatches() {
		for _, row := range probeRows {
			if p.probe.once && p.matched[row] {
				return tooManyRows()
			}
			p.matched[row] = true
		}
	}
	return nil
}

// emitBuildRows pushes the rows of a fully probed table that are emitted alone.
func (j *joiner) emitBuildRows(e exec.Executor, t *table) error {
	if t.matched == nil {
		return nil
	}
	return e.Morsels(t.rows.Len, func(w *exec.Worker, from, to int) error {
		for mark := w.Arena.Mark(); from < to; from += j.task.BatchRows {
			end := min(to, from+j.task.BatchRows)
			if err := j.emitUnpaired(w, &j.build, t.rows.slice(w.Arena, from, end), t.matched.flags(w.Arena, from, end)); err != nil {
				return err
			}
			w.Arena.Release(mark)
		}
		return nil
	})
}

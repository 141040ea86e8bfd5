package parquet

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/grouping"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// mostHeldEntries is the most distinct strings of a column that a run holds as codes.
const mostHeldEntries = 1 << 14

// A run is rows that are not yet encoded.
type run struct {
	columns []heldColumn
	rows    int
	// bytes is their size when flat.
	bytes int64
}

// A heldColumn keeps strings that arrive as a small dictionary in that form, which spares copying and hashing each row's.
type heldColumn struct {
	flat    *columnar.Builder
	codable bool
	// entries is nil while the rows are in flat.
	entries *grouping.Table
	codes   []int32
}

func newRun(root *schema.Node) *run {
	r := new(run)
	for i, t := range root.Meaning.Fields.Types() {
		codable := root.Children[i].Leaf != nil && t.Storage() == columnar.StoreView
		r.columns = append(r.columns, heldColumn{flat: columnar.NewBuilder(t), codable: codable})
	}
	return r
}

func (r *run) add(a *columnar.Arena, batch *columnar.Batch) {
	if batch.Len == 0 {
		return
	}
	for i := range r.columns {
		mark := a.Mark()
		v := batch.Column(a, i)
		r.columns[i].add(a, v)
		r.bytes += v.FlatSize(0, v.Len)
		a.Release(mark)
	}
	r.rows += batch.Len
}

func (c *heldColumn) add(a *columnar.Arena, v *columnar.Vector) {
	isCoded := v.Form == columnar.Dictionary && v.Base.Len <= mostHeldEntries
	if c.codable && isCoded && c.entries == nil && c.flat.Len() == 0 {
		c.entries = grouping.NewTable([]*columnar.Type{c.flat.Type()})
	}
	if c.entries != nil && (!isCoded || c.entries.Len() > mostHeldEntries) {
		c.flat.AppendVector(c.vector())
		c.dropCodes()
	}
	if c.entries == nil {
		c.flat.AppendVector(v)
		return
	}
	c.codes = append(c.codes, c.entries.Find(a, &columnar.Batch{Columns: []*columnar.Vector{v}, Len: v.Len})...)
}

func (c *heldColumn) vector() *columnar.Vector {
	if c.entries == nil {
		return c.flat.Vector(nil)
	}
	return columnar.NewDictionary(nil, c.entries.Keys(nil, 0, c.entries.Len()).Columns[0], c.codes)
}

func (c *heldColumn) dropCodes() {
	if c.entries != nil {
		c.entries.Free()
	}
	c.entries, c.codes = nil, c.codes[:0]
}

// batch returns the rows, which are valid until the run changes.
func (r *run) batch() *columnar.Batch {
	batch := &columnar.Batch{Len: r.rows}
	for i := range r.columns {
		batch.Columns = append(batch.Columns, r.columns[i].vector())
	}
	return batch
}

// size returns the bytes held.
func (r *run) size() (bytes int64) {
	for _, c := range r.columns {
		bytes += c.flat.Size() + 4*int64(cap(c.codes))
		if c.entries != nil {
			bytes += c.entries.Size()
		}
	}
	return bytes
}

func (r *run) reset() {
	for i := range r.columns {
		r.columns[i].flat.Reset()
		r.columns[i].dropCodes()
	}
	r.rows, r.bytes = 0, 0
}

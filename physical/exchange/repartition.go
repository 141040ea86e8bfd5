// Package exchange connects pipelines to the shuffle: it has the Repartition operator, and the writers and
// readers that other operators use.
package exchange

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// A Repartition regroups rows, and emits one partition after another. It divides them by the hash of
// Keys, by Ranges of a sample, or with neither in turn.
type Repartition struct {
	exec.Unary
	// Partitions is 0 for the default.
	Partitions int
	Keys       []int
	Ranges     []rowkey.Order
	// Order, if not empty, sorts each partition.
	Order []rowkey.Order
	// Settings are those that the query will run with.
	Settings *config.Settings
}

func (r *Repartition) options() shuffle.Options {
	return shuffle.Options{Types: r.Types(), Partitions: cmp.Or(r.Partitions, shuffle.DefaultPartitions(r.Settings)), Order: r.Order}
}

func (r *Repartition) String() string {
	by := "round robin"
	if len(r.Keys) > 0 {
		by = "hash " + rowkey.Format(rowkey.Ascending(r.Keys...))
	} else if len(r.Ranges) > 0 {
		by = "range " + rowkey.Format(r.Ranges)
	}
	if len(r.Order) > 0 {
		by += ", sorted by " + rowkey.Format(r.Order)
	}
	options := r.options()
	return fmt.Sprintf("Repartition %d by %s, %s writer", options.Partitions, by, options.Strategy(r.Settings))
}

// Run implements exec.Node.
func (r *Repartition) Run(t *exec.Task, sink exec.Sink) error {
	out := NewWriters(t, r.options())
	var err error
	switch {
	case len(r.Keys) > 0:
		err = t.Input(r.Input, func(w *exec.Worker, batch *columnar.Batch) error { return out.WriteHashed(w, batch, r.Keys) })
	case len(r.Ranges) > 0:
		err = r.writeRanges(t, out)
	default:
		var dealt atomic.Int64
		err = t.Input(r.Input, func(w *exec.Worker, batch *columnar.Batch) error {
			before := dealt.Add(int64(batch.Len)) - int64(batch.Len)
			return out.Write(w, batch, shuffle.RoundRobinPartitions(w.Arena, batch.Len, out.Partitions(), before))
		})
	}
	if err != nil {
		return err
	}
	if err := out.Finish(); err != nil {
		return err
	}
	var partitions []shuffle.Section
	for _, id := range out.Occupied() {
		partitions = append(partitions, out.Partition(id))
	}
	if err := Drain(t, sink, partitions...); err != nil {
		return err
	}
	return out.Close()
}

// writeRanges buffers the input, so that the ranges come from a sample of all of it.
func (r *Repartition) writeRanges(t *exec.Task, out *Writers) error {
	const samplesPerRange, mostSamples = 64, 1 << 16
	buffer := NewWriters(t, shuffle.Options{Types: r.Types(), Partitions: 1})
	err := t.Input(r.Input, func(w *exec.Worker, batch *columnar.Batch) error { return buffer.WriteTo(w, batch, 0) })
	if err != nil {
		return err
	}
	if err := buffer.Finish(); err != nil || buffer.All().Rows == 0 {
		return err
	}
	sample := shuffle.NewSample(r.Types(), r.Ranges)
	if err := buffer.All().Sample(sample, min(mostSamples, samplesPerRange*out.Partitions())); err != nil {
		return err
	}
	ranges := sample.Partitioner(new(columnar.Arena), out.Partitions(), false)
	err = Drain(t, func(w *exec.Worker, batch *columnar.Batch) error {
		return out.Write(w, batch, ranges.Partition(w.Arena, batch))
	}, buffer.All())
	if err != nil {
		return err
	}
	return buffer.Close()
}

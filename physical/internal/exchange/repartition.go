// Package exchange has the operator that regroups rows at the user's request.
package exchange

import (
	"cmp"
	"errors"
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
	out := shuffle.New(t.Memory(), r.options())
	if err := r.fill(t.Ahead(), out); err != nil {
		return err
	}
	var partitions []shuffle.Section
	for _, id := range out.Occupied() {
		partitions = append(partitions, out.Partition(id))
	}
	if err := t.Drain(sink, partitions...); err != nil {
		return err
	}
	return out.Close()
}

func (r *Repartition) fill(t *exec.Task, out *shuffle.Shuffle) error {
	switch {
	case len(r.Keys) > 0:
		return t.Shuffle(r.Input, out, exec.ByHash(r.Keys, out.Partitions(), 0))
	case len(r.Ranges) > 0:
		return r.fillRanges(t, out)
	default:
		var dealt atomic.Int64
		return t.Shuffle(r.Input, out, func(a *columnar.Arena, batch *columnar.Batch) []int32 {
			return shuffle.RoundRobinPartitions(a, batch.Len, out.Partitions(), dealt.Add(int64(batch.Len))-int64(batch.Len))
		})
	}
}

// fillRanges buffers the input, so that the ranges come from a sample of all of it.
func (r *Repartition) fillRanges(t *exec.Task, out *shuffle.Shuffle) error {
	const samplesPerRange, mostSamples = 64, 1 << 16
	buffer, err := t.Buffer(r.Input)
	if err != nil || buffer.All().Rows == 0 {
		return err
	}
	sample := shuffle.NewSample(r.Types(), r.Ranges)
	if err := buffer.All().Sample(sample, min(mostSamples, samplesPerRange*out.Partitions())); err != nil {
		return err
	}
	ranges, writers := sample.Partitioner(nil, out.Partitions(), false), t.NewWriters(out)
	if err := t.Drain(writers.Sink(ranges.Partition), buffer.All()); err != nil {
		return err
	}
	return errors.Join(writers.Finish(), buffer.Close())
}

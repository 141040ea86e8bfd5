// Package exectest runs single operators in tests.
package exectest

import (
	"context"
	"fmt"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/exec"
)

// A Source is a node that emits given batches, each as a morsel.
type Source struct {
	Columns []*columnar.Type
	Batches []*columnar.Batch
}

// NewSource returns a source of a table's rows, cut into batches of random sizes and forms.
func NewSource(g vectortest.Generator, table *columnar.Batch, settings *config.Settings) *Source {
	s := &Source{Batches: g.Batches(table, config.BatchRows.Get(settings))}
	for _, column := range table.Columns {
		s.Columns = append(s.Columns, column.Type)
	}
	return s
}

// Children implements exec.Node.
func (s *Source) Children() []exec.Node { return nil }

// Types implements exec.Node.
func (s *Source) Types() []*columnar.Type { return s.Columns }

func (s *Source) String() string { return "Source" }

// Run implements exec.Node.
func (s *Source) Run(t *exec.Task, sink exec.Sink) error {
	return t.Parallel(len(s.Batches), func(w *exec.Worker, i int) error { return sink(w, s.Batches[i]) })
}

// Settings returns random threads, batch sizes, partitions and codecs, with forced spills if asked.
func Settings(g vectortest.Generator, spill bool) *config.Settings {
	settings := config.Defaults().MustWith(
		config.Threads.Key(), vectortest.Pick(g, "1", "2", "5"),
		config.BatchRows.Key(), vectortest.Pick(g, "7", "100", "4096"),
		config.ShufflePartitions.Key(), vectortest.Pick(g, "auto", "1", "3", "300"),
		config.CompressionCodec.Key(), vectortest.Pick(g, "lz4", "snappy", "zstd", "none"), config.AlwaysCompress.Key(), vectortest.Pick(g, "true", "false"))
	if spill {
		return settings.MustWith(config.SpillThreshold.Key(), vectortest.Pick(g, "1", "2k", "20k"))
	}
	return settings
}

// Collect runs a node, and returns its rows in order and its metrics. It fails the test on an error, on
// a batch that is too large, or if memory stays reserved.
func Collect(t testing.TB, settings *config.Settings, node exec.Node) (*columnar.Batch, exec.Metrics) {
	t.Helper()
	var pool memory.Pool
	query, rows := exec.NewQuery(context.Background(), settings, &pool), columnar.NewBatchBuilder(node.Types())
	err := query.Run(func(task *exec.Task) error {
		return task.InOrder(node, func(_ *exec.Worker, batch *columnar.Batch) error {
			if batch.Len > task.BatchRows {
				return fmt.Errorf("a batch of %d rows", batch.Len)
			}
			rows.Append(batch)
			return nil
		})
	})
	if err != nil || pool.Used() != 0 {
		t.Fatalf("%s: error %v, %d bytes still reserved", node, err, pool.Used())
	}
	return rows.Finish(), query.Metrics(node)
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/glintdf/glint/physical/exec"
)

// simulate predicts how each query would speed up on more cores than the machine has. For each number of
// workers it runs the query with that many threads, so that morsels, partitions and per-worker state are
// the real ones, records every step's processor time, and replays the steps. It leaves out memory
// bandwidth, contention for locks, the time to wake a thread, and the collector's background work.
func simulate(ctx context.Context, name string, s *suite, o options) error {
	g, err := openGlint(ctx, s, o.settings)
	if err != nil {
		return err
	}
	defer g.Close()
	fmt.Printf("%-16s%11s", name, "ms @1")
	for _, workers := range o.simulate {
		fmt.Printf("%11s%11s%11s", fmt.Sprint("ms @", workers), "work", "speedup")
	}
	fmt.Println()
	speedups := make([][]float64, len(o.simulate))
	for _, q := range s.Queries {
		alone, err := g.shortestSchedule(ctx, q, 1, o.runs)
		if err != nil {
			return err
		}
		fmt.Printf("%-16s%11.1f", q.Name, millis(alone.length))
		var last schedule
		for i, workers := range o.simulate {
			if last, err = g.shortestSchedule(ctx, q, workers, o.runs); err != nil {
				return err
			}
			speedup := float64(alone.length) / float64(last.length)
			speedups[i] = append(speedups[i], speedup)
			fmt.Printf("%11.1f%11.2f%11.2f", millis(last.length), float64(last.work)/float64(alone.work), speedup)
		}
		fmt.Println()
		if o.plans {
			printIdle(last, o.simulate[len(o.simulate)-1])
		}
	}
	fmt.Printf("%-16s%11s", "geometric mean", "")
	for _, column := range speedups {
		fmt.Printf("%33.2f", geometricMean(column))
	}
	fmt.Print("\n\n")
	return nil
}

func (g *glint) shortestSchedule(ctx context.Context, q query, workers, runs int) (shortest schedule, err error) {
	if err := g.session.Set("glint.threads", strconv.Itoa(workers)); err != nil {
		return shortest, err
	}
	runtime.GC()
	for i := range runs {
		steps, err := exec.Trace(ctx, threadCPU, func(ctx context.Context) error { return g.execute(ctx, q) })
		if err != nil {
			return shortest, fmt.Errorf("%s: %w", q.Name, err)
		}
		if s := replay(steps, workers); i == 0 || s.length < shortest.length {
			shortest = s
		}
	}
	return shortest, nil
}

// printIdle shows the steps that left workers idle the longest, and the milliseconds that this cost.
func printIdle(s schedule, workers int) {
	const shown = 6
	names := slices.SortedFunc(maps.Keys(s.idle), func(a, b string) int { return cmp.Compare(s.idle[b], s.idle[a]) })
	for _, name := range names[:min(shown, len(names))] {
		fmt.Printf("    %6.2f ms idle in %s\n", millis(s.idle[name]/time.Duration(workers)), name)
	}
}

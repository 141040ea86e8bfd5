package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	pausedReaders = 30
	// thinkTime lies between short queries, so that the large ones get their slots back each time.
	thinkTime = 20 * time.Millisecond
)

type pausedRow struct {
	Key     int64
	Price   float64
	Shipped time.Time
	Comment string
}

// runMixed times a short query alone, and then among large queries and paused readers in the same session.
// It runs in a child process, whose peak memory is then the load's own.
func runMixed(ctx context.Context, s *suite, o options) error {
	if o.worker == "" {
		child, err := selfAsWorker(ctx, "glint", s.Name, o)
		if err != nil {
			return err
		}
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		return child.Run()
	}
	g, err := openGlint(ctx, s, o.settings)
	if err != nil {
		return err
	}
	defer g.Close()
	short, paused, large := s.Queries[0], s.Queries[1], s.Queries[2:]
	alone, err := g.latencies(ctx, short, o.duration/10)
	if err != nil {
		return err
	}
	for range pausedReaders {
		cursor, err := g.build(paused).Cursor(ctx, new(pausedRow))
		if err != nil {
			return err
		}
		defer cursor.Close()
		if !cursor.Next() {
			return errors.Join(errors.New("the paused query has no rows"), cursor.Err())
		}
	}
	stop := g.repeat(ctx, large)
	loaded, err := g.latencies(ctx, short, o.duration)
	finished, largeErr := stop()
	peak, peakErr := peakMiB(os.Getpid())
	if err := errors.Join(err, largeErr, peakErr); err != nil {
		return err
	}
	fmt.Printf("%-16s%11s%11s%11s%11s\n", "short query, ms", "runs", "median", "99th", "slowest")
	printLatencies("alone", alone)
	printLatencies("under load", loaded)
	fmt.Printf("%d large queries finished; peak memory %d MiB under a limit of %d\n\n", finished, peak, s.MemoryMiB)
	return nil
}

// latencies runs a query at least once and for about so long, and returns its times in ascending order.
func (g *glint) latencies(ctx context.Context, q query, duration time.Duration) (times []time.Duration, err error) {
	for start := time.Now(); len(times) == 0 || time.Since(start) < duration; time.Sleep(thinkTime) {
		began := time.Now()
		if err := g.build(q).Run(ctx); err != nil {
			return nil, err
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	return times, nil
}

// repeat keeps each query running until stop is called, which returns how many runs have finished.
func (g *glint) repeat(ctx context.Context, queries []query) (stop func() (int64, error)) {
	ctx, cancel := context.WithCancel(ctx)
	var clients errgroup.Group
	var finished atomic.Int64
	for _, q := range queries {
		clients.Go(func() error {
			for {
				err := g.build(q).Run(ctx)
				if ctx.Err() != nil {
					return nil
				}
				if err != nil {
					return fmt.Errorf("%s: %w", q.Name, err)
				}
				finished.Add(1)
			}
		})
	}
	return func() (int64, error) {
		cancel()
		err := clients.Wait()
		return finished.Load(), err
	}
}

func printLatencies(label string, sorted []time.Duration) {
	percentile := func(p int) float64 { return millis(sorted[(len(sorted)*p+99)/100-1]) }
	fmt.Printf("%-16s%11d%11.1f%11.1f%11.1f\n", label, len(sorted), percentile(50), percentile(99), percentile(100))
}

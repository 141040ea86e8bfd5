package main

import (
	"context"
	"errors"
	"maps"
	"math"
	"strings"
)

// unopened is an engine in a worker that serves one run. The run opens it, so registering the tables is timed too.
type unopened func(query) (engine, error)

func (open unopened) prepare(ctx context.Context, q query) (run, error) {
	return timed(func() error {
		e, err := open(q)
		if err != nil {
			return err
		}
		execute, err := e.prepare(ctx, q)
		if err != nil {
			return err
		}
		_, err = execute()
		return err
	}), nil
}

// Close leaves the engine to the end of its process.
func (unopened) Close() error { return nil }

// newProcesses is an engine that starts a worker for every run. Given several ways to start one, it tries each and takes the fastest.
type newProcesses []func() (*worker, error)

func (starts newProcesses) prepare(_ context.Context, q query) (run, error) {
	return func() (cost, error) {
		best := cost{math.MaxInt64, math.MaxInt64}
		for _, start := range starts {
			w, err := start()
			if err != nil {
				return cost{}, err
			}
			c, err := w.ask(q)
			if err := errors.Join(err, w.Close()); err != nil {
				return cost{}, err
			}
			best = best.least(c)
		}
		return best, nil
	}, nil
}

func (newProcesses) Close() error { return nil }

// firstRuns returns the named engine as a program finds it that runs one query and exits.
func (c *contest) firstRuns(ctx context.Context, name string) engine {
	if name != "polars" {
		return newProcesses{func() (*worker, error) { return startSelf(ctx, name, c.name, c.options) }}
	}
	var starts newProcesses
	for _, polarsEngine := range polarsEngines {
		starts = append(starts, func() (*worker, error) { return startPolars(ctx, c.python, c.suite, polarsEngine) })
	}
	return starts
}

// serveFirstRun is the other end of firstRuns.
func serveFirstRun(ctx context.Context, s *suite, o options) error {
	return serve(ctx, unopened(func(q query) (engine, error) {
		// Such a program makes no view that it does not read.
		maps.DeleteFunc(s.Tables, func(name, _ string) bool { return q.fluent == nil && !strings.Contains(strings.ToLower(q.SQL), name) })
		if o.worker == "duckdb" {
			return openDuckDB(ctx, s, s.MemoryMiB)
		}
		return openGlint(ctx, s, o.settings)
	}), s)
}

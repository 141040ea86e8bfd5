package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// An engine is one of the systems under test.
type engine interface {
	// prepare does what is not to be timed. It leaves parsing and planning to each run.
	prepare(ctx context.Context, q query) (run, error)
	Close() error
}

// A run executes a query once, computing every value of its result.
type run func() (cost, error)

// A cost is the time of one run, on the clock and on all processors together.
type cost struct{ elapsed, cpu time.Duration }

func (c cost) least(d cost) cost { return cost{min(c.elapsed, d.elapsed), min(c.cpu, d.cpu)} }

func timed(execute func() error) run {
	return func() (cost, error) {
		start, cpu := time.Now(), processCPU()
		err := execute()
		return cost{time.Since(start), processCPU() - cpu}, err
	}
}

// A measurement is how one engine did on one query.
type measurement struct {
	cost
	mib int // peak memory, or the size of the written file
	err error
}

// A contest runs one suite on all chosen engines.
type contest struct {
	options
	name    string
	suite   *suite
	glint   *glint
	duckDB  *duckDB
	names   []string // Glint first
	engines map[string]engine
}

func runSuite(ctx context.Context, name string, o options) error {
	s, err := loadSuite(ctx, name, o)
	if err != nil {
		return err
	}
	switch {
	case name == "mixed":
		return runMixed(ctx, s, o)
	case len(o.simulate) > 0:
		return simulate(ctx, name, s, o)
	case o.against > 0:
		return compareThreads(ctx, name, s, o)
	case o.first && o.worker != "":
		return serveFirstRun(ctx, s, o)
	}
	c := &contest{options: o, name: name, suite: s, engines: map[string]engine{}}
	defer c.Close()
	if err := c.open(ctx); err != nil {
		return err
	}
	if o.worker != "" {
		return serve(ctx, c.engines[o.worker], s)
	}
	if o.cpuProfile != "" {
		profile, err := os.Create(o.cpuProfile)
		if err != nil {
			return err
		}
		defer profile.Close()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	report := newReport(os.Stdout, name, c.names, s)
	for _, q := range s.Queries {
		if c.duckDB != nil {
			if q.LargeResult, err = c.duckDB.hasLargeResult(ctx, q); err != nil {
				return fmt.Errorf("%s: %w", q.Name, err)
			}
		}
		results := make([]measurement, len(c.names))
		for i, name := range c.names {
			results[i] = c.measure(ctx, name, q)
			if o.cpu {
				results[i].elapsed = results[i].cpu
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		var wrong error
		if o.check && results[0].err == nil {
			wrong = c.verify(ctx, q)
		}
		report.add(q, results, wrong)
		if o.plans {
			c.printPlans(ctx, q)
		}
	}
	return report.finish()
}

func (c *contest) open(ctx context.Context) (err error) {
	add := func(name string, e engine) { c.names, c.engines[name] = append(c.names, name), e }
	if c.worker != "duckdb" {
		if c.glint, err = openGlint(ctx, c.suite, c.settings); err != nil {
			return err
		}
		add("glint", c.glint)
	}
	if c.glintOnly || c.worker == "glint" {
		return nil
	}
	limit := 0 // The DuckDB that checks answers needs no limit.
	if c.worker != "" {
		limit = c.suite.MemoryMiB
	}
	if c.duckDB, err = openDuckDB(ctx, c.suite, limit); err != nil {
		return err
	}
	add("duckdb", c.duckDB)
	if c.polars && !c.suite.Apart { // Polars has no memory limit.
		polars, err := startPolars(ctx, c.python, c.suite, polarsEngines...)
		if err != nil {
			return err
		}
		add("polars", polars)
	}
	return nil
}

func (c *contest) Close() (err error) {
	for _, e := range c.engines {
		err = errors.Join(err, e.Close())
	}
	return err
}

func (c *contest) measure(ctx context.Context, name string, q query) measurement {
	if c.suite.Apart {
		return measureApart(ctx, name, c.name, q, c.options)
	}
	e := c.engines[name]
	if c.first {
		e = c.firstRuns(ctx, name)
	}
	if q.Format != "" {
		e = newFiles{e, c.suite.output(name, q)}
	}
	m := fastest(ctx, e, q, c.runs)
	if q.Format != "" && m.err == nil && !c.first { // A worker writes to a folder of its own.
		var info os.FileInfo
		if info, m.err = os.Stat(c.suite.output(name, q)); m.err == nil {
			m.mib = int(info.Size() >> 20)
		}
	}
	return m
}

// newFiles is an engine whose file is removed before each run. Otherwise one that truncates the old file gets its
// pages back, and one that replaces it safely needs as many again, which on a virtual machine can take longer than the write.
type newFiles struct {
	engine
	path string
}

func (n newFiles) prepare(ctx context.Context, q query) (run, error) {
	write, err := n.engine.prepare(ctx, q)
	return func() (cost, error) {
		if err := os.RemoveAll(n.path); err != nil {
			return cost{}, err
		}
		return write()
	}, err
}

func measureApart(ctx context.Context, engine, suite string, q query, o options) measurement {
	w, err := startSelf(ctx, engine, suite, o)
	if err != nil {
		return measurement{err: err}
	}
	defer w.Close()
	m := fastest(ctx, w, q, o.runs)
	if m.err == nil {
		m.mib, m.err = peakMiB(w.process.Process.Pid)
	}
	return m
}

func fastest(ctx context.Context, e engine, q query, runs int) measurement {
	run, err := e.prepare(ctx, q)
	if err != nil {
		return measurement{err: err}
	}
	runtime.GC() // No engine pays for an earlier query's garbage.
	best := cost{math.MaxInt64, math.MaxInt64}
	for range runs {
		c, err := run()
		if err != nil {
			return measurement{err: err}
		}
		best = best.least(c)
	}
	return measurement{cost: best}
}

func (c *contest) verify(ctx context.Context, q query) error {
	file, err := c.glint.answer(ctx, q)
	if err != nil {
		return err
	}
	return c.duckDB.check(ctx, q, file)
}

func (c *contest) printPlans(ctx context.Context, q query) {
	show := func(plan string, err error) {
		if err != nil {
			plan = err.Error()
		}
		fmt.Printf("\n%s\n", plan)
	}
	show(c.glint.explain(ctx, q))
	if c.duckDB != nil {
		show(c.duckDB.explain(ctx, q))
	}
}

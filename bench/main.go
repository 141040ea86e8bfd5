// Command bench times Glint beside DuckDB, and optionally Polars, on the same files and threads, and checks that
// Glint's answers are DuckDB's. See docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"time"
)

type options struct {
	data, scratch string
	scale         float64
	queries       string
	runs, threads int
	settings      []string
	python        string
	format        string
	polars        bool
	glintOnly     bool
	check         bool
	uncached      bool
	memory        bool
	plans         bool
	cpuProfile    string
	worker        string
	against       int
	simulate      []int
	duration      time.Duration
	cpu           bool
	first         bool
}

func main() {
	var o options
	flag.StringVar(&o.data, "data", "data", "`folder` of the tables; missing ones are generated")
	flag.StringVar(&o.scratch, "scratch", os.TempDir(), "`folder` for spills and written files")
	flag.Float64Var(&o.scale, "scale", 1, "scale `factor` of tpch and tpcds")
	flag.StringVar(&o.queries, "q", "", "comma-separated `names` of the queries to run, such as q1,q6 (default all)")
	flag.IntVar(&o.runs, "runs", 3, "runs of each query; the fastest counts")
	flag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "threads for each engine")
	flag.Func("conf", "a Glint setting, as `key=value`; may be repeated", func(setting string) error {
		o.settings = append(o.settings, setting)
		return nil
	})
	flag.StringVar(&o.python, "python", "python3", "the `python` that has polars, and pyarrow and pyspark to write irregular and holdout")
	flag.StringVar(&o.format, "format", "", "give Glint its tables in this `format`, which -python must write: orc, delta or iceberg; the peers keep Parquet")
	flag.BoolVar(&o.polars, "polars", false, "also time Polars")
	flag.BoolVar(&o.glintOnly, "glint", false, "time only Glint, and check nothing")
	flag.BoolVar(&o.check, "check", true, "compare Glint's answers with DuckDB's")
	flag.BoolVar(&o.uncached, "uncached", false, "scan the files of groupby and join instead of caching them")
	flag.BoolVar(&o.memory, "memory", false, "run each query in a new process, and print its peak memory")
	flag.BoolVar(&o.first, "first", false, "time the first run in a new process, from opening the session to the last row")
	flag.BoolVar(&o.plans, "plans", false, "print the plans, with each operator's rows and time; with -simulate, where workers are idle")
	flag.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile of Glint's runs to this `file`; implies -glint")
	flag.BoolVar(&o.cpu, "cpu", false, "print processor time in place of elapsed time, which suits a busy machine; not with -polars")
	flag.IntVar(&o.against, "against", 0, "compare Glint's time, processor time and memory at -threads with those at this many `threads`")
	flag.Func("simulate", "record each query's steps, and replay them on these comma-separated numbers of `workers`", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			workers, err := strconv.Atoi(text)
			if err != nil {
				return err
			}
			o.simulate = append(o.simulate, workers)
		}
		return nil
	})
	flag.DurationVar(&o.duration, "duration", 20*time.Second, "how long the load of the suite mixed lasts")
	flag.StringVar(&o.worker, "worker", "", "serve as the child process of this `engine` (used by -first, -memory and the spill suites)")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: bench [flags] SUITE...\n\nSuites: %s\nAdd -cached to a name to load its tables into memory first.\n\n", strings.Join(suiteNames, ", "))
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 || o.runs < 1 || o.threads < 1 || o.cpu && o.polars {
		flag.Usage()
		os.Exit(2)
	}
	if err := runSuites(flag.Args(), o); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSuites(names []string, o options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if o.scratch, err = os.MkdirTemp(o.scratch, "glint-bench"); err != nil {
		return err
	}
	defer removeAll(o.scratch)
	runtime.GOMAXPROCS(min(o.threads, runtime.NumCPU())) // The collector gets no more cores than the engines do.
	o.glintOnly = o.glintOnly || o.cpuProfile != ""
	o.check = o.check && !o.glintOnly
	for _, name := range names {
		err = errors.Join(err, runSuite(ctx, name, o))
	}
	return err
}

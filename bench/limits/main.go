// Command limits runs work that is hard to keep within a memory limit, each piece in a process
// of its own, and prints its peak resident memory against the limit. It needs Linux. See docs/memory.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/limittest"
)

var (
	threads = flag.String("threads", "2,32", "comma-separated `numbers` of threads to run each case on")
	scratch = flag.String("scratch", os.TempDir(), "`folder` for inputs, spills and written files")
	child   = flag.Bool("child", false, "run one case in this process, and print its peak in MiB")
)

func main() {
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: limits [flags] [CASE...]\n\nCases:")
		for _, c := range limittest.Cases {
			fmt.Fprint(os.Stderr, " ", c.Name)
		}
		fmt.Fprint(os.Stderr, "\n\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	cases := slices.DeleteFunc(limittest.Cases, func(c limittest.Case) bool { return flag.NArg() > 0 && !slices.Contains(flag.Args(), c.Name) })
	if len(cases) < flag.NArg() {
		flag.Usage()
		os.Exit(2)
	}
	run := report
	if *child {
		run = runChild
	} else {
		fmt.Printf("%-16s %7s %9s %9s %9s %7s\n", "case", "threads", "limit MiB", "allowed", "peak MiB", "CPU s")
	}
	var err error
	for _, c := range cases {
		err = errors.Join(err, run(c))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// allowedMiB is what the manual promises.
func allowedMiB(limit int) int { return max(limit+limit/4, limit+48) }

func report(c limittest.Case) (err error) {
	dir, err := os.MkdirTemp(*scratch, "glint-limits")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := execute(c.Setup, c, dir); err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	for count := range strings.SplitSeq(*threads, ",") {
		if failure := measure(c, dir, count); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s on %s threads: %w", c.Name, count, failure))
		}
	}
	return err
}

func measure(c limittest.Case, dir, threads string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Work that makes a table needs a folder in which it has not run before.
	if c.Setup == "" {
		dir = filepath.Join(dir, threads)
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	process := exec.CommandContext(context.Background(), self, "-child", "-threads", threads, "-scratch", dir, c.Name)
	process.Stderr = os.Stderr
	output, err := process.Output()
	if err != nil {
		return err
	}
	peak, err := strconv.Atoi(string(output))
	if err != nil {
		return err
	}
	cpu := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	fmt.Printf("%-16s %7s %9d %9d %9d %7.1f\n", c.Name, threads, c.LimitMiB, allowedMiB(c.LimitMiB), peak, cpu.Seconds())
	if peak > allowedMiB(c.LimitMiB) {
		return fmt.Errorf("the peak of %d MiB is too high", peak)
	}
	return nil
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func runChild(c limittest.Case) error {
	err := execute(c.Work, c, *scratch, frame.MemoryLimit(int64(c.LimitMiB)<<20), frame.Config("glint.threads", *threads))
	if err != nil {
		return err
	}
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return err
	}
	kiB, err := strconv.Atoi(string(highWaterMark.FindSubmatch(status)[1]))
	fmt.Print(kiB >> 10)
	return err
}

func execute(script string, c limittest.Case, dir string, options ...frame.Option) (err error) {
	options = append(options, frame.SpillDir(dir), frame.Config("spark.sql.warehouse.dir", filepath.Join(dir, "warehouse")))
	session, err := frame.NewSession(options...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	for _, statement := range limittest.Statements(script, c.Size, dir) {
		if err := session.Exec(context.Background(), statement); err != nil {
			return err
		}
	}
	return nil
}

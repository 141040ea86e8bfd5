package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

var (
	//go:embed polars_tpch.py
	polarsTPCH string
	//go:embed polars_worker.py
	polarsWorker string
)

// A worker is an engine in another process. It reads one JSON query a line and answers each with a reply.
type worker struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

type reply struct {
	Elapsed, CPU time.Duration
	Error        string
}

func startWorker(process *exec.Cmd) (*worker, error) {
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &worker{process, requests, json.NewDecoder(replies)}, process.Start()
}

var polarsEngines = []string{"streaming", "in-memory"}

// startPolars returns a worker that gives each query the fastest of some of Polars' engines.
func startPolars(ctx context.Context, python string, s *suite, engines ...string) (*worker, error) {
	description, err := json.Marshal(struct {
		*suite
		Engines []string
	}{s, engines})
	if err != nil {
		return nil, err
	}
	process := exec.CommandContext(ctx, python, "-W", "ignore", "-c", polarsTPCH+polarsWorker)
	process.Env = append(os.Environ(), fmt.Sprint("POLARS_MAX_THREADS=", s.Threads))
	w, err := startWorker(process)
	if err != nil {
		return nil, err
	}
	_, err = w.ask(json.RawMessage(description))
	return w, err
}

// startSelf runs this program again, as a worker for one engine, so that its peak memory is the engine's own.
func startSelf(ctx context.Context, engine, suiteName string, o options) (*worker, error) {
	process, err := selfAsWorker(ctx, engine, suiteName, o)
	if err != nil {
		return nil, err
	}
	return startWorker(process)
}

func selfAsWorker(ctx context.Context, engine, suiteName string, o options) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	args := []string{"-worker", engine, "-data", o.data, "-scratch", o.scratch, "-threads", strconv.Itoa(o.threads),
		"-scale", fmt.Sprint(o.scale), "-duration", o.duration.String(), fmt.Sprint("-uncached=", o.uncached), fmt.Sprint("-first=", o.first)}
	for _, setting := range o.settings {
		args = append(args, "-conf", setting)
	}
	return exec.CommandContext(ctx, self, append(args, suiteName)...), nil
}

func (w *worker) ask(request any) (cost, error) {
	if err := json.NewEncoder(w.requests).Encode(request); err != nil {
		return cost{}, err
	}
	var r reply
	if err := w.replies.Decode(&r); err != nil {
		return cost{}, fmt.Errorf("the worker stopped: %w", err)
	}
	if r.Error != "" {
		return cost{}, errors.New(r.Error)
	}
	return cost{r.Elapsed, r.CPU}, nil
}

func (w *worker) prepare(_ context.Context, q query) (run, error) {
	return func() (cost, error) { return w.ask(q) }, nil
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMiB reads a process's peak resident memory from Linux. A child's rusage would include its parent's peak.
func peakMiB(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	m := highWaterMark.FindSubmatch(status)
	if m == nil {
		return 0, errors.New("the worker has exited")
	}
	kiB, err := strconv.Atoi(string(m[1]))
	return kiB >> 10, err
}

func (w *worker) Close() error { return errors.Join(w.requests.Close(), w.process.Wait()) }

// serve is the other end of startSelf.
func serve(ctx context.Context, e engine, s *suite) error {
	runs := map[string]run{}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var request query
		if err := requests.Decode(&request); err != nil {
			return err
		}
		for _, q := range s.Queries {
			if q.Name == request.Name && runs[q.Name] == nil {
				q.LargeResult = request.LargeResult
				var err error
				if runs[q.Name], err = e.prepare(ctx, q); err != nil {
					return err
				}
			}
		}
		c, err := runs[request.Name]()
		r := reply{Elapsed: c.elapsed, CPU: c.cpu}
		if err != nil {
			r.Error = err.Error()
		}
		if err := replies.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

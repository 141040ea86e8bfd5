package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A report prints a suite's table a line at a time. Ratios are Glint's time over the fastest peer's.
type report struct {
	out        io.Writer
	suite      string
	engines    []string
	sizes      bool
	millis     [][]float64 // by engine, of the queries that it ran
	ratios     []float64
	sizeRatios []float64
	failed     []string
}

func newReport(out io.Writer, name string, engines []string, s *suite) *report {
	r := &report{out: out, suite: name, engines: engines, millis: make([][]float64, len(engines))}
	size := "peak"
	if !s.Apart {
		size = "file"
	}
	r.sizes = s.Apart || s.Queries[0].Format != ""
	var cells []string
	for _, engine := range engines {
		cells = append(cells, r.cells(engine+" ms", size+" MiB")...)
	}
	r.line(name, cells, "ratio")
	return r
}

// add reports one query; wrong says how Glint's answer differed.
func (r *report) add(q query, results []measurement, wrong error) {
	var cells, notes []string
	peer := math.Inf(1)
	for i, m := range results {
		if m.err != nil {
			cells = append(cells, r.cells("failed", "")...)
			notes = append(notes, fmt.Sprintf("%s: %v", r.engines[i], m.err))
			continue
		}
		ms := millis(m.elapsed)
		r.millis[i] = append(r.millis[i], ms)
		cells = append(cells, r.cells(fmt.Sprintf("%.1f", ms), fmt.Sprint(m.mib))...)
		if i > 0 {
			peer = min(peer, ms)
		}
	}
	ratio := ""
	if results[0].err == nil && !math.IsInf(peer, 1) {
		r.ratios = append(r.ratios, millis(results[0].elapsed)/peer)
		ratio = fmt.Sprintf("%.2f", r.ratios[len(r.ratios)-1])
	}
	if r.sizes && len(results) > 1 && results[1].mib > 0 {
		r.sizeRatios = append(r.sizeRatios, float64(results[0].mib)/float64(results[1].mib))
	}
	if wrong != nil {
		notes = append(notes, "wrong answer: "+wrong.Error())
	}
	if wrong != nil || results[0].err != nil {
		r.failed = append(r.failed, q.Name)
	}
	r.line(q.Name, cells, ratio)
	for _, note := range notes {
		fmt.Fprintln(r.out, "    "+note)
	}
}

// finish prints the geometric means, and returns an error if Glint got a query wrong.
func (r *report) finish() error {
	var cells []string
	for _, times := range r.millis {
		cells = append(cells, r.cells(fmt.Sprintf("%.1f", geometricMean(times)), "")...)
	}
	r.line("geometric mean", cells, fmt.Sprintf("%.2f", geometricMean(r.ratios)))
	if len(r.ratios) > 0 {
		fmt.Fprintf(r.out, "worst ratio %.2f\n", slices.Max(r.ratios))
	}
	if len(r.sizeRatios) > 0 {
		fmt.Fprintf(r.out, "MiB over DuckDB's: mean %.2f, worst %.2f\n", geometricMean(r.sizeRatios), slices.Max(r.sizeRatios))
	}
	fmt.Fprintln(r.out)
	if len(r.failed) > 0 {
		return fmt.Errorf("%s: Glint failed %s", r.suite, strings.Join(r.failed, ","))
	}
	return nil
}

func (r *report) cells(time, size string) []string {
	if r.sizes {
		return []string{time, size}
	}
	return []string{time}
}

func (r *report) line(label string, cells []string, ratio string) {
	if len(r.engines) > 1 {
		cells = append(cells, ratio)
	}
	fmt.Fprintf(r.out, "%-16s", label)
	for _, cell := range cells {
		fmt.Fprintf(r.out, "%11s", cell)
	}
	fmt.Fprintln(r.out)
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/glintdf/glint/physical/exec"
)

// A schedule is the outcome of replaying a query's steps.
type schedule struct {
	length, work time.Duration
	// idle is the time of the workers that had nothing to do, by the names of the steps that ran meanwhile.
	idle map[string]time.Duration
}

// replay runs steps on so many ideal workers: each step takes its recorded time, and whenever a worker is
// free it takes the earliest step whose predecessors have ended.
func replay(steps []exec.Step, workers int) schedule {
	type running struct {
		step int
		end  time.Duration
	}
	waitsFor, successors := make([]int, len(steps)), make([][]int, len(steps))
	var ready []int // ascending
	for i, step := range steps {
		waitsFor[i] = len(step.After)
		for _, earlier := range step.After {
			successors[earlier] = append(successors[earlier], i)
		}
		if len(step.After) == 0 {
			ready = append(ready, i)
		}
	}
	s := schedule{idle: map[string]time.Duration{}}
	var busy []running
	for len(ready)+len(busy) > 0 {
		for ; len(ready) > 0 && len(busy) < workers; ready = ready[1:] {
			busy = append(busy, running{ready[0], s.length + steps[ready[0]].CPU})
			s.work += steps[ready[0]].CPU
		}
		first := slices.MinFunc(busy, func(a, b running) int { return cmp.Compare(a.end, b.end) })
		idle := (first.end - s.length) * time.Duration(workers-len(busy))
		for _, r := range busy {
			s.idle[steps[r.step].Name] += idle / time.Duration(len(busy))
		}
		s.length = first.end
		busy = slices.DeleteFunc(busy, func(r running) bool { return r == first })
		for _, next := range successors[first.step] {
			waitsFor[next]--
			if waitsFor[next] == 0 {
				at, _ := slices.BinarySearch(ready, next)
				ready = slices.Insert(ready, at, next)
			}
		}
	}
	return s
}

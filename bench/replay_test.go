package main

import (
	"testing"
	"time"

	"github.com/glintdf/glint/physical/exec"
)

func TestReplayFollowsDependenciesAndWorkers(t *testing.T) {
	steps := []exec.Step{
		{Name: "plan", CPU: 2},
		{Name: "scan", CPU: 10, After: []int{0}},
		{Name: "scan", CPU: 10, After: []int{0}},
		{Name: "scan", CPU: 6, After: []int{0}},
		{Name: "merge", CPU: 3, After: []int{1, 2, 3}},
	}
	for workers, want := range map[int]time.Duration{1: 31, 2: 21, 3: 15, 64: 15} {
		if s := replay(steps, workers); s.length != want || s.work != 31 {
			t.Errorf("%d workers took %d for work of %d, want %d", workers, s.length, s.work, want)
		}
	}
	if idle := replay(steps, 2).idle; idle["plan"] != 2 || idle["scan"] != 6 || idle["merge"] != 3 {
		t.Errorf("idle time: %v", idle)
	}
}

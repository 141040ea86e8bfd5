package engine

import (
	"time"

	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/sqlerr"
)

// Progress is frame.Progress.
type Progress struct {
	Phase, Done, Total int
	Elapsed            time.Duration
	Finished           bool
}

// watch reports a query's progress until stop is called.
func watch(query *exec.Query, report func(Progress)) (stop func()) {
	start, finished, stopped := time.Now(), make(chan struct{}), make(chan struct{})
	now := func(last bool) Progress {
		phase, done, total := query.Progress()
		return Progress{int(phase), int(done), int(total), time.Since(start), last}
	}
	go func() {
		defer close(stopped)
		defer sqlerr.Recover(new(error)) // A report that panics ends the reports, not the query.
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for reported := false; ; reported = true {
			select {
			case <-ticker.C:
				report(now(false))
			case <-finished:
				if reported {
					report(now(true))
				}
				return
			}
		}
	}()
	return func() {
		close(finished)
		<-stopped
	}
}

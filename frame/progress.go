package frame

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/frame/engine"
)

// Progress is how far a running query has come. A query runs in phases, such as building a join's table and then
// probing it, and their number is not known beforehand.
type Progress struct {
	// Phase counts from 1.
	Phase int
	// Done of the phase's Total pieces of work have ended. Total is 0 if it is unknown.
	Done, Total int
	Elapsed     time.Duration
	// Finished marks a query's last report, whether it succeeded or not.
	Finished bool
}

// OnProgress has report called ten times a second while a query runs, from another goroutine. A query that ends
// before the first report makes none.
func OnProgress(report func(Progress)) Option {
	return extension(func(e *engine.Session) { e.Runtime.OnProgress = func(p engine.Progress) { report(Progress(p)) } })
}

// ProgressBar returns a report for OnProgress that draws a bar on a terminal, and erases it when the query ends.
func ProgressBar(terminal io.Writer) func(Progress) {
	const width = 30
	var mu sync.Mutex
	drawn := 0
	return func(p Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Finished {
			fmt.Fprintf(terminal, "\r%*s\r", drawn, "")
			return
		}
		filled := min(width, width*p.Done/max(p.Total, 1)) * min(p.Total, 1)
		line := fmt.Sprintf("phase %d [%-*s] %.1fs", p.Phase, width, strings.Repeat("=", filled), p.Elapsed.Seconds())
		drawn = max(drawn, len(line))
		fmt.Fprintf(terminal, "\r%-*s", drawn, line)
	}
}

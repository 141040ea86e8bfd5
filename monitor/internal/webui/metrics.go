package webui

import (
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/glintdf/glint/monitor/internal/history"
)

// serveMetrics answers in Prometheus' text format. No label holds a user's text.
func (p *Page) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	totals, sessions := p.log.Totals(), p.openSessions()

	family(w, "queries_running", "gauge", "Queries that have started and not ended.").sample("", float64(totals.Counts[history.Running]))
	ended := 0
	queries := family(w, "queries_total", "counter", "Queries that have ended, by outcome.")
	for _, outcome := range history.Outcomes {
		ended += totals.Counts[outcome]
		queries.sample(label("outcome", string(outcome)), float64(totals.Counts[outcome]))
	}

	durations := family(w, "query_duration_seconds", "histogram", "Elapsed time of the queries that have ended.")
	for i, bound := range history.DurationBounds {
		durations.sample("_bucket"+label("le", number(bound.Seconds())), float64(totals.Within[i]))
	}
	durations.sample("_bucket"+label("le", "+Inf"), float64(ended))
	durations.sample("_sum", totals.Elapsed.Seconds())
	durations.sample("_count", float64(ended))

	cost := totals.Cost
	family(w, "query_running_seconds_total", "counter", "Time that workers spent on those queries.").sample("", cost.Running.Seconds())
	waiting := family(w, "query_waiting_seconds_total", "counter", "Time that those queries waited, by what for.")
	waiting.sample(label("for", "client"), cost.WaitingForClient.Seconds())
	waiting.sample(label("for", "memory"), cost.WaitingForMemory.Seconds())
	waiting.sample(label("for", "worker"), cost.WaitingForWorker.Seconds())
	family(w, "query_rows_total", "counter", "Rows that those queries returned or wrote.").sample("", float64(cost.Rows))
	family(w, "query_read_bytes_total", "counter", "Bytes that those queries read from files and stores.").sample("", float64(cost.Read))
	family(w, "query_spilled_bytes_total", "counter", "Bytes that those queries spilled to disk.").sample("", float64(cost.Spilled))

	use := memoryOf(sessions)
	family(w, "memory_reserved_bytes", "gauge", "Memory that queries and cached tables hold.").sample("", float64(use.Reserved))
	family(w, "memory_limit_bytes", "gauge", "Memory that the open sessions may reserve.").sample("", float64(use.Limit))
	family(w, "memory_process_bytes", "gauge", "Memory that the process has from the system.").sample("", float64(use.Process))

	var inMemory, onDisk int64
	for _, table := range cachedOf(sessions) {
		inMemory += table.InMemory
		onDisk += table.OnDisk
	}
	cache := family(w, "cache_bytes", "gauge", "Size of the cached tables, by where they are.")
	cache.sample(label("place", "memory"), float64(inMemory))
	cache.sample(label("place", "disk"), float64(onDisk))
}

// A metricFamily is the samples of one name. Writing fails only if the scraper has left.
type metricFamily struct {
	w    io.Writer
	name string
}

func family(w io.Writer, name, kind, help string) metricFamily {
	name = "glint_" + name
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	return metricFamily{w, name}
}

func (f metricFamily) sample(suffix string, value float64) {
	fmt.Fprintf(f.w, "%s%s %s\n", f.name, suffix, number(value))
}

func label(name, value string) string { return fmt.Sprintf("{%s=%q}", name, value) }

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

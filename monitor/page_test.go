package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/monitor"
)

// A visit is one test's page, and the browser that looks at it.
type visit struct {
	*browser
	page *monitor.Page
}

const desktop, phone = 1280, 390

func signedIn(address string) string { return strings.Replace(address, "//", "//me:secret@", 1) }

func (v visit) show(width int) { v.open(signedIn(v.page.URL()), width) }

func (v visit) exec(s *frame.Session, statements ...string) {
	for _, statement := range statements {
		must(v.t, s.Exec(v.t.Context(), statement))
	}
}

func TestPageInChromium(t *testing.T) {
	b := startBrowser(t)
	for name, test := range map[string]func(visit){
		"text stays text":                      visit.textStaysText,
		"a long query outlives short ones":     visit.longQueryIsKept,
		"a slow client is not the scan's time": visit.slowClient,
		"a write has a box":                    visit.writeHasABox,
		"a running join shows its time":        visit.runningJoin,
		"a wait for memory shows":              visit.waitForMemory,
		"statements keep their plans":          visit.statementsKeepPlans,
		"a wide plan fits":                     visit.widePlanFits,
		"the cache and the limit":              visit.cacheAndLimit,
		"a click survives a redraw":            visit.clickSurvivesRedraw,
		"a frozen server looks it":             visit.frozenServer,
		"failures can be filtered":             visit.filterFailures,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			test(visit{b, start(t, monitor.Options{Password: "secret"})})
		})
	}
}

func (v visit) textStaysText() {
	v.exec(watched(v.t, v.page), "CACHE TABLE `<b>t` AS SELECT id FROM range(1234)", "SELECT concat('<img src=x>', id) FROM `<b>t` ORDER BY -id")
	v.show(desktop)
	v.awaitText("#cached", "<b>t 1,234")
	v.awaitText("#plan", "<img src=x>.* Sort .* rows 1,234")
	v.await(`$("main img, main b") === null`)
}

func (v visit) longQueryIsKept() {
	id, wait := background(v.t, v.page, endless)
	s := watched(v.t, v.page)
	for range 250 {
		v.exec(s, "SELECT 1")
	}
	v.show(desktop)
	v.click("#stop-" + id)
	if err := wait(); !errors.Is(err, context.Canceled) {
		v.t.Errorf("the query ended with %v", err)
	}
	v.exec(s, "SELECT 2")
	v.awaitText("#counts", "0 running 251 finished 0 failed 1 cancelled")
	v.awaitText("#detail", "Query "+id+" cancelled .*from the monitoring page.* Scan")
}

func (v visit) slowClient() {
	var id int64
	cursor, err := watched(v.t, v.page).Range(0, 1<<40).Cursor(v.t.Context(), &id)
	must(v.t, err)
	defer cursor.Close()
	v.show(desktop)
	v.awaitText("#summary", `waiting for the client .* Work [\d.]+ ms Waited for client [\d.]+ s`)
	v.awaitText("#plan", `^Result .* time [\d.]+ ms Scan .* time [\d.]+ ms$`)
}

func (v visit) writeHasABox() {
	rows := watched(v.t, v.page).Range(0, 300_000)
	must(v.t, rows.Write().Option("compression", "gzip").JSON(v.t.Context(), filepath.Join(v.t.TempDir(), "out.json.gz")))
	v.show(desktop)
	v.awaitText("#plan .slowest", "^Write json .*out.json.gz rows 300,000")
	v.awaitText("#text", `page_test.go:\d+$`)
}

func (v visit) runningJoin() {
	background(v.t, v.page, "SELECT count(*) FROM range(400000) a JOIN range(400000) b ON hash(a.id, b.id) = 0")
	v.show(desktop)
	v.awaitText("#plan .slowest", `Join .* time [\d.]+ s`)
	v.awaitText("#summary", `running about \d+%`)
}

func (v visit) waitForMemory() {
	s := watched(v.t, v.page, frame.MemoryLimit(96<<20), frame.Threads(1))
	ctx, cancel := context.WithCancel(v.t.Context())
	var queries sync.WaitGroup
	defer queries.Wait()
	defer cancel()
	for range 6 { // more large queries than are let in at a time
		queries.Go(func() { _ = s.Exec(ctx, "SELECT count(DISTINCT hash(id) % 1000000) FROM range(1000000000000000)") })
	}
	v.show(desktop)
	v.awaitText("#queries", "waiting for memory")
}

func (v visit) statementsKeepPlans() {
	s := watched(v.t, v.page, frame.Config("glint.spill.threshold", "1"))
	for _, statement := range []string{"CACHE TABLE t AS", "EXPLAIN ANALYZE"} {
		v.exec(s, statement+" SELECT id FROM range("+fmt.Sprint(1000*len(statement))+") ORDER BY -id")
		v.show(desktop)
		v.awaitText("#detail", `finished .* Spilled [\d.]+ KiB `+statement+` .* Sort .* shuffle .* spill [\d.]+ KiB`)
	}
}

func (v visit) widePlanFits() {
	query := "SELECT count(*) FROM range(10) t"
	for i := range 12 {
		query += fmt.Sprintf(" FULL JOIN (SELECT DISTINCT id %% 9 k FROM range(10)) t%d ON t%d.k = t.id", i, i)
	}
	v.exec(watched(v.t, v.page), query+" FULL JOIN (SELECT max(length(sha2(string(id), 512))) k FROM range(200000)) slow ON slow.k = t.id")
	for _, width := range []int{desktop, phone} {
		v.show(width)
		v.await(`$("#plan").scrollHeight > 2 * $("#plan").clientHeight`)
		v.await(fmt.Sprintf(`document.documentElement.scrollWidth <= %d && $("#plan").scrollWidth <= $("#plan").clientWidth`, width))
		v.await(`{
			const box = $(".slowest").getBoundingClientRect(), view = $("#plan").getBoundingClientRect();
			return box.top >= view.top && box.bottom <= view.bottom + 1;
		}`)
	}
}

func (v visit) cacheAndLimit() {
	must(v.t, watched(v.t, v.page, frame.MemoryLimit(1<<30)).Close())
	s := watched(v.t, v.page, frame.MemoryLimit(16<<20))
	must(v.t, s.SQL("SELECT sha2(string(id), 256), string(id % 1000) FROM range(300000)").Cache().Run(v.t.Context()))
	v.show(desktop)
	v.awaitText("#cached", `frame of page_test.go:\d+ 300,000 [\d.]+ [KM]iB [\d.]+ MiB`)
	v.awaitText("#memory", "Limit 16.0 MiB")
}

func (v visit) clickSurvivesRedraw() {
	s := watched(v.t, v.page)
	v.exec(s, "SELECT 'wanted'")
	v.show(desktop)
	release := v.press(".query")
	v.exec(s, "SELECT 'newer'")
	v.awaitText("#text", "newer")
	release()
	v.awaitText("#text", "wanted")
}

func (v visit) frozenServer() {
	target, err := url.Parse(v.page.URL())
	must(v.t, err)
	var frozen atomic.Bool
	ended := v.t.Context().Done()
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if frozen.Load() {
			select {
			case <-r.Context().Done():
			case <-ended: // The browser never gives up on the page's icon.
			}
			return
		}
		forward.ServeHTTP(w, r)
	}))
	v.t.Cleanup(proxy.Close)
	v.open(signedIn(proxy.URL), desktop)
	frozen.Store(true)
	v.awaitText("#alert", "not answering. This is its state at")
	frozen.Store(false)
	v.evaluate(`location.hash = "1"`) // asks at once
	v.await(`$("#alert").hidden`)
}

func (v visit) filterFailures() {
	s := watched(v.t, v.page)
	if err := s.Exec(v.t.Context(), "SELECT missing"); err == nil {
		v.t.Fatal("the query did not fail")
	}
	for range 250 {
		v.exec(s, "SELECT 1")
	}
	v.show(desktop)
	v.click("#counts .failed")
	v.awaitText("#queries", `^#\d+ failed [\d.]+ ms SELECT missing$`)
	v.awaitText("#text", "UNRESOLVED_COLUMN")
}

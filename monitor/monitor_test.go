package monitor_test

import (
	"cmp"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/monitor"
)

func start(t *testing.T, options monitor.Options) *monitor.Page {
	options.Address = "127.0.0.1:0"
	page, err := monitor.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := page.Close(); err != nil {
			t.Error(err)
		}
	})
	return page
}

func TestWhoIsAdmitted(t *testing.T) {
	guarded, open := start(t, monitor.Options{}), start(t, monitor.Options{NoAuth: true})
	for _, c := range []struct {
		url, password, host string
		status              int
	}{
		{guarded.URL(), "", "", 401},
		{guarded.URL() + "state", "wrong", "", 401},
		{guarded.URL() + "state", guarded.Password(), "", 200},
		{open.URL(), "", "", 200},
		{open.URL() + "state", "", "other.example", 403},
	} {
		request, err := http.NewRequest(http.MethodGet, c.url, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = cmp.Or(c.host, request.Host)
		request.SetBasicAuth("me", c.password)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if err := response.Body.Close(); err != nil || response.StatusCode != c.status {
			t.Errorf("%+v: got %s and %v", c, response.Status, err)
		}
	}
}

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH; .ci/with-chromium installs it")
	}
	page := start(t, monitor.Options{Password: "secret"})
	session, err := frame.NewSession(page.Watch(), frame.Config("glint.spill.threshold", "1"))
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, sql := range []string{"CACHE TABLE `<b>t` AS SELECT id FROM range(1234)", "SELECT concat('<img src=x>', id) FROM `<b>t` ORDER BY -id"} {
		if err := session.Exec(t.Context(), sql); err != nil {
			t.Fatal(err)
		}
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=900 --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	url := strings.Replace(page.URL(), "//", "//me:secret@", 1)
	out, err := exec.CommandContext(t.Context(), chromium, append(args, "--user-data-dir="+t.TempDir(), url)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<td>&lt;b&gt;t</td><td>1,234</td>", "&lt;img src=x&gt;", "<h3>Sort</h3>", "<dt>rows</dt><dd>1,234</dd>", "<dt>shuffle</dt>", "<dt>spill</dt>", "Reserved"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the page lacks %s:\n%s", want, out)
		}
	}
}

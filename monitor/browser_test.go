package monitor_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A browser drives Chromium through its DevTools protocol, over a pair of pipes.
type browser struct {
	t       *testing.T
	calls   *os.File
	replies *bufio.Reader
	lastID  int
	session string
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH; .ci/with-chromium installs it")
	}
	args := strings.Fields(`--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	callsIn, calls, err := os.Pipe()
	must(t, err)
	replies, repliesOut, err := os.Pipe()
	must(t, err)
	cmd := exec.Command(chromium, append(args, "--user-data-dir="+t.TempDir())...)
	cmd.ExtraFiles = []*os.File{callsIn, repliesOut}
	must(t, errors.Join(cmd.Start(), callsIn.Close(), repliesOut.Close()))
	t.Cleanup(func() { must(t, errors.Join(calls.Close(), cmd.Wait(), replies.Close())) }) // It ends with its input.

	b := &browser{t: t, calls: calls, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	return b
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.lastID++
	request := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	must(b.t, err)
	_, err = b.calls.Write(append(text, 0))
	must(b.t, err)
	for {
		text, err := b.replies.ReadBytes(0)
		must(b.t, err)
		var reply struct {
			ID            int
			Result, Error object
		}
		must(b.t, json.Unmarshal(text[:len(text)-1], &reply))
		if reply.Error != nil {
			b.t.Fatalf("%s: %v", method, reply.Error)
		}
		if reply.ID == b.lastID {
			return reply.Result
		}
	}
}

// open loads a page in a window of some width.
func (b *browser) open(url string, width int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Page.navigate", object{"url": "about:blank"})
	b.call("Page.navigate", object{"url": url})
	b.await(`$("#counts button") !== null`)
}

// evaluate returns a script's value, or nil if it throws. It may use $ for querySelector.
func (b *browser) evaluate(script string) any {
	b.t.Helper()
	result := b.call("Runtime.evaluate", object{"expression": "(($) => " + script + ")((s) => document.querySelector(s))", "returnByValue": true})
	return result["result"].(object)["value"]
}

// await waits until a script is true.
func (b *browser) await(script string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); b.evaluate(script) != true; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nThe page says:\n%s", script, b.evaluate("document.body.innerText"))
		}
	}
}

// awaitText waits until the text of an element, with single spaces, matches a regular expression.
func (b *browser) awaitText(selector, pattern string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`new RegExp(%q).test($(%q).innerText.replace(/\s+/g, " "))`, pattern, selector))
}

// press holds the mouse's button over an element, until release is called.
func (b *browser) press(selector string) (release func()) {
	b.t.Helper()
	b.await(fmt.Sprintf("$(%q) !== null", selector))
	box := b.evaluate(fmt.Sprintf("$(%q).getBoundingClientRect().toJSON()", selector)).(object)
	send := func(event string, buttons int) {
		b.call("Input.dispatchMouseEvent", object{
			"type": event, "x": box["x"].(float64) + 20, "y": box["y"].(float64) + 10, "button": "left", "buttons": buttons, "clickCount": 1,
		})
	}
	send("mousePressed", 1)
	return func() { send("mouseReleased", 0) }
}

func (b *browser) click(selector string) { b.press(selector)() }

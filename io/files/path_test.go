package files

import (
	"runtime"
	"testing"
)

// As Spark 4.1 reads them. The forms for Windows are those of RFC 8089 and of Java.
func TestPathsAfterTheFileScheme(t *testing.T) {
	const notLocal = ""
	for text, want := range map[string]struct{ unix, windows string }{
		"file:/x/report#2":       {"/x/report#2", "/x/report#2"},
		"file:///x/a?b=1":        {"/x/a?b=1", "/x/a?b=1"},
		"FILE:/x/k=a%2Fb c%":     {"/x/k=a%2Fb c%", "/x/k=a%2Fb c%"},
		"file://localhost/x":     {"/x", "/x"},
		"file:///C:/x":           {"/C:/x", "C:/x"},
		"file:/C:/x":             {"/C:/x", "C:/x"},
		`file:C:\x`:              {notLocal, `C:\x`},
		"file://C:/x":            {notLocal, "C:/x"},
		"file://server/share/x":  {notLocal, "//server/share/x"},
		"file:////server/share/": {"//server/share/", "//server/share/"},
		"file:notes":             {},
		"s3://bucket/file:/x":    {},
	} {
		for onWindows, want := range map[bool]string{false: want.unix, true: want.windows} {
			if got, ok := localPath(text, onWindows); ok != (want != notLocal) || ok && got != want {
				t.Errorf("%s, on Windows %v: got %q, %v, want %q", text, onWindows, got, ok, want)
			}
		}
	}
}

func TestOnlyASchemeMakesAURL(t *testing.T) {
	for path, want := range map[string]bool{"s3://b/k": true, "file://server/x": runtime.GOOS != "windows", "C://x": false, "/data/url=http://x": false, "file:///x": false} {
		if IsURL(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

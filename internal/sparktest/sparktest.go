// Package sparktest starts the programs of a real Apache Spark for tests. SPARK_HOME says where it is installed.
package sparktest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Home returns Spark's folder. It skips the test if Spark is absent.
func Home(t testing.TB) string {
	t.Helper()
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		t.Skip("SPARK_HOME does not name an installation of Spark 4.1; .ci/with-spark makes one")
	}
	return home
}

// Command returns one of the programs in Spark's bin folder, to be run in a new folder and on loopback. It skips the
// test if Spark is absent.
func Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(Home(t), "bin", program), args...)
	cmd.Dir = t.TempDir()
	// Tests are too short to repay the second compiler or a parallel collector.
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=UTC")
	return cmd
}

// Output runs a command to its end, and returns what it printed.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &log)
	}
	return string(out)
}

// FreePort returns a port on loopback that nothing listens on.
func FreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// Serve starts a server, waits until it listens on a port of loopback, and kills it when the test ends.
func Serve(t testing.TB, cmd *exec.Cmd, port string) {
	t.Helper()
	log, err := os.Create(filepath.Join(cmd.Dir, "server.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // It is killed.
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // The test may have.
		<-ended
	})
	for {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			defer conn.Close()
			return
		}
		select {
		case <-ended:
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("%s ended:\n%s", cmd, output)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

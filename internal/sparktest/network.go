package sparktest

import (
	"os"
	"os/exec"
	"testing"
)

// InOwnNetwork reports whether the test has a network of its own, with only loopback,
// as a server that listens on every interface needs. If not, it runs the test again
// in one, and the caller should return.
func InOwnNetwork(t *testing.T) bool {
	t.Helper()
	const marker = "GLINT_TEST_OWN_NETWORK"
	if Home(t); os.Getenv(marker) != "" {
		return true
	}
	isolated := []string{"--map-root-user", "--net", "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec "$@"`, "sh"}
	if out, err := exec.Command("unshare", append(isolated, "true")...).CombinedOutput(); err != nil {
		t.Fatalf("the test needs unshare, ip and the right to make a network namespace: %v\n%s", err, out)
	}
	again := exec.CommandContext(t.Context(), "unshare", append(isolated, os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=8m")...)
	again.Env = append(os.Environ(), marker+"=1")
	if out, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

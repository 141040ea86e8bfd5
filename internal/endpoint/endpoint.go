// Package endpoint opens the ports of the SQL server and the monitoring page, and
// holds the rules that keep both safe.
package endpoint

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"net"
	"os"

	"github.com/glintdf/glint/sqlerr"
)

// PasswordVariable names the environment variable that gives the password.
const PasswordVariable = "GLINT_PASSWORD"

const cannotListen = "CANNOT_LISTEN"

// Security says who may connect, and how.
type Security struct {
	// Password is what a client must know, unless NoAuth is set.
	Password string
	NoAuth   bool
	// TLS, unless nil, encrypts every connection.
	TLS *tls.Config
}

// Password returns the one in the environment, or else a new one.
func Password() (password string, generated bool) {
	given := os.Getenv(PasswordVariable)
	return cmp.Or(given, rand.Text()), given == ""
}

// Admits reports whether a client that gives this password may connect.
func (s Security) Admits(password string) bool {
	// Hashes have one length, so the time taken does not tell the password's.
	given, wanted := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(s.Password))
	return s.NoAuth || s.Password != "" && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// Listen opens a TCP port. An address that other machines can reach needs both a
// password and TLS.
func (s Security) Listen(address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, sqlerr.New(cannotListen, "The address `%s` is invalid: %w. Write it as HOST:PORT.", address, err)
	}
	switch local := resolved.IP.IsLoopback(); {
	case !local && s.NoAuth:
		return nil, sqlerr.New(cannotListen, "The address `%s` is not loopback, so it needs a password.", address)
	case !local && s.TLS == nil:
		return nil, sqlerr.New(cannotListen, "The address `%s` is not loopback, so it needs TLS. Give a certificate and its key, or listen on 127.0.0.1.", address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	switch {
	case err != nil:
		return nil, sqlerr.New(cannotListen, "Cannot open `%s`: %w.", address, err)
	case s.TLS != nil:
		return tls.NewListener(listener, s.TLS), nil
	}
	return listener, nil
}

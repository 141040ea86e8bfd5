package endpoint

import (
	"crypto/tls"
	"strings"
	"testing"
)

func TestOtherAddressesNeedPasswordAndTLS(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		for want, security := range map[string]Security{
			"needs TLS":        {Password: "p"},
			"needs a password": {NoAuth: true, TLS: &tls.Config{}},
		} {
			listener, err := security.Listen(address)
			if err == nil {
				t.Fatalf("%s was opened (and closed: %v)", address, listener.Close())
			}
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", address, err, want)
			}
		}
	}
}

func TestAdmits(t *testing.T) {
	secret := Security{Password: "secret"}
	if !secret.Admits("secret") || !(Security{NoAuth: true}).Admits("") {
		t.Error("a rightful client was refused")
	}
	if secret.Admits("") || secret.Admits("secre") || secret.Admits("Secret") || (Security{}).Admits("") {
		t.Error("a wrong password was admitted")
	}
}

func TestPasswordIsGivenOrNew(t *testing.T) {
	t.Setenv(PasswordVariable, "mine")
	if password, generated := Password(); password != "mine" || generated {
		t.Errorf("got %q, %v", password, generated)
	}
	t.Setenv(PasswordVariable, "")
	first, generated := Password()
	if second, _ := Password(); !generated || len(first) < 20 || first == second {
		t.Errorf("got %q, then %q", first, second)
	}
}

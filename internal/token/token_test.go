package token

import (
	"net/url"
	"os"
	"testing"
)

func TestFoundTokenIsForLoopbackOnly(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv(Variable, "")
	made, path, err := ForServer()
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file is %v (%v)", info, err)
	}
	if again, _, err := ForServer(); again != made {
		t.Errorf("a second start has another token (%v)", err)
	}
	for host, want := range map[string]string{
		"127.0.0.1:1": made, "[::1]:1": made, "localhost": made,
		"db.invalid": "", "127.0.0.1.invalid": "", "192.0.2.1:1": "",
	} {
		if got, err := ForClient([]*url.URL{{Host: "localhost"}, {Host: host}}); got != want || (err == nil) != (want != "") {
			t.Errorf("the token for %s is %q (%v), want %q", host, got, err, want)
		}
	}
	t.Setenv(Variable, "given\n")
	if got, err := ForClient([]*url.URL{{Host: "db.invalid"}}); got != "given" {
		t.Errorf("the token is %q (%v), want the one in the environment", got, err)
	}
}

package client

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tmsdb/tmsdb/fault"
)

func TestOnlyAnUnreachableServerIsPassedOver(t *testing.T) {
	var calls atomic.Int32
	serve := func(handler http.HandlerFunc) *httptest.Server {
		s := httptest.NewServer(handler)
		t.Cleanup(s.Close)
		return s
	}
	good := serve(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		_, _ = io.WriteString(w, "answer")
	})
	hangsUp := serve(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	redirects := serve(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, good.URL, http.StatusTemporaryRedirect)
	})
	breaksOff := serve(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") })
	down := serve(nil)
	down.Close()

	for _, test := range []struct{ servers, failure string }{
		{down.URL + ", " + strings.TrimPrefix(good.URL, "http://"), ""},
		{down.URL, "no server can be reached"},
		{hangsUp.URL + "," + good.URL, "may or may not have run"},
		{redirects.URL + "," + good.URL, "does not seem to be tmsd"},
		{breaksOff.URL + "," + good.URL, "cut short"},
	} {
		servers, err := ParseServers(test.servers)
		if err != nil {
			t.Fatal(err)
		}
		c := New(servers, "token")
		var out strings.Builder
		_, err = c.Run(t.Context(), Request{KB: "k", Queries: []string{"nogoods"}}, &out)
		c.Close()
		if test.failure == "" && (err != nil || out.String() != "answer") {
			t.Errorf("%s gave %q, %v", test.servers, &out, err)
		}
		if test.failure != "" && (err == nil || fault.Of(err).Class != fault.Unavailable || !strings.Contains(err.Error(), test.failure)) {
			t.Errorf("%s gave %v, want %q", test.servers, err, test.failure)
		}
	}
	if calls.Load() != 1 {
		t.Errorf("the good server was called %d times, want once", calls.Load())
	}
}

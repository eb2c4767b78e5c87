// Package client is the Go client of a tmsd server.
//
// Statements and queries are built from typed terms, so a user's string is only ever data. Every
// write carries an idempotency key, so a call that gets no answer is safely sent again, and a watch
// resumes by itself. fault.Of gives the class of any error.
package client

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
)

// DefaultRetryFor is a new Client's RetryFor.
const DefaultRetryFor = 10 * time.Second

const (
	dialTimeout           = 3 * time.Second
	firstPause, lastPause = 20 * time.Millisecond, time.Second

	// Above this size a body waits for the server's go-ahead, so that a refusal arrives before it is sent.
	largeBody = 64 << 10

	maxIdleConnections = 128
	maxProblemSize     = 128 << 20
)

// A Client talks to the first of its servers that is available. It is safe for concurrent use.
type Client struct {
	// RetryFor is how long a call goes on trying after no server was available. A Client that has
	// never reached any server gives up at once, as the address is probably wrong. Set it before the first call.
	RetryFor time.Duration

	servers   []*url.URL
	token     string
	transport *http.Transport // used directly, so the token follows no redirect and meets no proxy
	reached   atomic.Bool
}

// ParseServers reads URLs separated by commas. A bare HOST:PORT means HTTP.
func ParseServers(list string) ([]*url.URL, error) {
	var servers []*url.URL
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "http://" + text
		}
		server, err := url.Parse(text)
		if err != nil || server.Host == "" || (server.Scheme != "http" && server.Scheme != "https") {
			return nil, fault.New(fault.Input, "%q is not a server's URL, such as http://%s", text, api.DefaultAddress)
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// New returns a Client that sends token to servers.
func New(servers []*url.URL, token string) *Client {
	return &Client{RetryFor: DefaultRetryFor, servers: servers, token: token, transport: &http.Transport{
		DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
		ExpectContinueTimeout: time.Second,
		MaxIdleConnsPerHost:   maxIdleConnections,
		IdleConnTimeout:       time.Minute, // less than the server's, so that it is never the one to hang up
	}}
}

// Close drops the connections that are not in use.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

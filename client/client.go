// Package client runs scripts on a tmsd server.
//
// It passes answers through as the server rendered them, so that a listing of any length needs
// no memory. Its errors are classed as package fault describes.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/logic"
)

const (
	dialTimeout = 3 * time.Second

	// Above this size a body waits for the server's go-ahead, so that a refusal arrives before it is sent.
	largeBody = 64 << 10

	maxIdleConnections = 128
	maxProblemSize     = 128 << 20
)

// A Client talks to the first of its servers that can be reached. It is safe for concurrent use.
type Client struct {
	servers   []*url.URL
	token     string
	transport *http.Transport // used directly, so the token follows no redirect and meets no proxy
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
	return &Client{servers: servers, token: token, transport: &http.Transport{
		DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
		ExpectContinueTimeout: time.Second,
		MaxIdleConnsPerHost:   maxIdleConnections,
		IdleConnTimeout:       time.Minute, // less than the server's, so that it is never the one to hang up
	}}
}

// Close drops the connections that are not in use.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Run runs a script and copies its answers to out; if the script fails, those before the failure.
// It returns the warnings, except those of a successful JSON answer, which holds its own.
func (c *Client) Run(ctx context.Context, request Request, out io.Writer) (warnings []string, err error) {
	response, err := c.send(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return readProblem(response, out)
	}
	warnings = response.Header.Values(api.WarningHeader)
	if _, err = io.Copy(out, response.Body); errors.Is(err, io.ErrUnexpectedEOF) {
		err = fault.New(fault.Unavailable, "the script ran, but its answer was cut short; the server's log may say why")
	}
	return warnings, err
}

// send moves to the next server only if no connection was made. A script that may have
// arrived is never sent twice, as other writes could have come in between.
func (c *Client) send(ctx context.Context, request Request) (*http.Response, error) {
	body, contentType, err := request.body()
	if err != nil {
		return nil, err
	}
	var unreachable []string
	for _, server := range c.servers {
		r, err := http.NewRequestWithContext(ctx, http.MethodPost, request.url(server), bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		r.Header.Set("Authorization", "Bearer "+c.token)
		r.Header.Set("Content-Type", contentType)
		if request.Text {
			r.Header.Set("Accept", "text/plain")
		}
		if len(body) > largeBody {
			r.Header.Set("Expect", "100-continue")
		}
		response, err := c.transport.RoundTrip(r)
		if err == nil || ctx.Err() != nil {
			return response, err
		}
		if failure, ok := errors.AsType[*net.OpError](err); !ok || failure.Op != "dial" {
			return nil, fault.New(fault.Unavailable, "no answer came from %s, so the script may or may not have run: %w", server.Host, err)
		}
		unreachable = append(unreachable, err.Error())
	}
	return nil, fault.New(fault.Unavailable, "no server can be reached; is tmsd running? (%s)", strings.Join(unreachable, "; "))
}

func readProblem(response *http.Response, out io.Writer) (warnings []string, err error) {
	var p api.Problem
	if err := json.NewDecoder(io.LimitReader(response.Body, maxProblemSize)).Decode(&p); err != nil || p.Class == "" {
		return nil, fault.New(fault.Unavailable, "%s answered %q, and does not seem to be tmsd", response.Request.URL.Host, response.Status)
	}
	if _, err := io.WriteString(out, p.Output); err != nil {
		return p.Warnings, err
	}
	return p.Warnings, &fault.Error{
		Class: p.Class, Pos: logic.Position{File: p.File, Line: p.Line, Column: p.Column},
		Revision: p.Revision, Err: errors.New(p.Cause),
	}
}

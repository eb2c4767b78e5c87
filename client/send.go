package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/logic"
)

// A call is an HTTP request that may be sent any number of times.
type call struct {
	method string
	path   []string // after /v1/kbs
	params url.Values
	header http.Header
	body   []byte
}

// A reader takes a successful answer.
type reader func(header http.Header, body io.Reader) error

// A refusal is a server's problem body as an error.
type refusal struct{ api.Problem }

func (r *refusal) Error() string { return r.Cause }

func (r *refusal) fault() error {
	return &fault.Error{Class: r.Class, Pos: logic.Position{File: r.File, Line: r.Line, Column: r.Column}, Revision: r.Revision, Err: r}
}

var errNoAnswer = errors.New("no answer came")

func unavailable(err error) bool { return err != nil && fault.Of(err).Class == fault.Unavailable }

// send tries each server in turn, again and again, until one is available and read has taken its answer.
func (c *Client) send(ctx context.Context, request call, read reader) error {
	var deadline time.Time
	var lost error // from an attempt that may have arrived and got no answer
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		err := c.round(ctx, request, read, &lost)
		if deadline.IsZero() {
			deadline = time.Now().Add(c.RetryFor)
		}
		if !unavailable(err) {
			return err
		}
		if !c.reached.Load() || !time.Now().Before(deadline) {
			return cmp.Or(lost, err)
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return errors.Join(cmp.Or(lost, err), ctx.Err())
		}
	}
}

func (c *Client) round(ctx context.Context, request call, read reader, lost *error) error {
	err := fault.New(fault.Input, "the client has no servers")
	for _, server := range c.servers {
		if err = c.attempt(ctx, server, request, read); err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if request.method != http.MethodGet && errors.Is(err, errNoAnswer) {
			*lost = fault.New(fault.Unavailable, "%w, so the request may or may not have been carried out", err)
		}
		if !unavailable(err) {
			break
		}
	}
	return err
}

func (c *Client) attempt(ctx context.Context, server *url.URL, request call, read reader) error {
	address := server.JoinPath("v1", "kbs").JoinPath(request.path...)
	address.RawQuery = request.params.Encode()
	r, err := http.NewRequestWithContext(ctx, request.method, address.String(), bytes.NewReader(request.body))
	if err != nil {
		return err
	}
	maps.Copy(r.Header, request.header)
	r.Header.Set("Authorization", "Bearer "+c.token)
	if len(request.body) > largeBody {
		r.Header.Set("Expect", "100-continue")
	}
	response, err := c.transport.RoundTrip(r)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return fault.New(fault.Unavailable, "no server can be reached; is tmsd running? (%w)", err)
	}
	if err != nil {
		c.reached.Store(true)
		return fault.New(fault.Unavailable, "%w from %s (%w)", errNoAnswer, server.Host, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		c.reached.Store(true)
		return read(response.Header, response.Body)
	}
	var refused refusal
	if err := json.NewDecoder(io.LimitReader(response.Body, maxProblemSize)).Decode(&refused); err != nil || refused.Class == "" {
		return fault.New(fault.Unavailable, "%s answered %q, and does not seem to be tmsd", server.Host, response.Status)
	}
	c.reached.Store(true)
	return refused.fault()
}

var errCutShort = fault.New(fault.Unavailable, "the answer was cut short; the server's log may say why")

// into returns a reader of a JSON answer.
func into(value any) reader {
	return func(_ http.Header, body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return errCutShort
		}
		return json.Unmarshal(data, value)
	}
}

// stream is send for an answer that is copied to out as it comes. Once that has begun, nothing is tried again.
func (c *Client) stream(ctx context.Context, request call, out io.Writer) (header http.Header, err error) {
	var copyErr error
	err = c.send(ctx, request, func(received http.Header, body io.Reader) error {
		header = received
		if _, copyErr = io.Copy(out, body); errors.Is(copyErr, io.ErrUnexpectedEOF) {
			copyErr = errCutShort
		}
		return nil
	})
	return header, cmp.Or(err, copyErr)
}

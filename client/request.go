package client

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/catalog"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
)

// A Request is a script to run: either typed steps, or files in order and then queries.
type Request struct {
	KB      string
	Steps   []Step
	Files   []File
	Queries []string
	Guard

	// The server's defaults stand for what is nil or zero here.
	Format      *answer.Format // in which Run copies the answers; JSON by default
	Limit       *int           // sets to list in a row, or answer.All
	MissionTime *float64       // hours, for fault trees
	Timeout     time.Duration
	Memory      int64 // bytes
}

// A Guard says when a write is not to be applied.
type Guard struct {
	// IfRevision, unless nil, makes the write fail with fault.Conflict if the knowledge
	// base is at another revision. Zero means that it must not exist.
	IfRevision *uint64
	// Key is the idempotency key. If it is empty the call makes one up, which covers its own retries.
	Key string
}

// A File is a script, or a model in the format that its name's extension says.
type File struct {
	Name string
	Text []byte
}

// newCall starts a call on one knowledge base.
func newCall(method, kb string, rest ...string) (call, error) {
	return call{method: method, path: append([]string{kb}, rest...), params: url.Values{}, header: http.Header{}}, catalog.CheckName(kb)
}

func (c call) guard(g Guard) error {
	if g.IfRevision != nil {
		c.params.Set("if_revision", strconv.FormatUint(*g.IfRevision, 10))
	}
	if strings.ContainsFunc(g.Key, unicode.IsControl) || strings.TrimSpace(g.Key) != g.Key {
		return fault.New(fault.Input, "an idempotency key can have no control characters, and no space at either end: %.80q", g.Key)
	}
	c.header.Set(api.KeyHeader, cmp.Or(g.Key, rand.Text()))
	return nil
}

func (c call) bound(limit *int, timeout time.Duration, memory int64) {
	if limit != nil {
		c.params.Set("limit", answer.FormatLimit(*limit))
	}
	if timeout > 0 {
		c.params.Set("timeout", timeout.String())
	}
	if memory > 0 {
		c.params.Set("memory", strconv.FormatInt(memory, 10))
	}
}

func (r Request) call() (call, error) {
	c, nameErr := newCall(http.MethodPost, r.KB, "run")
	c.bound(r.Limit, r.Timeout, r.Memory)
	if r.Format != nil {
		c.params.Set("format", r.Format.String())
	}
	if r.MissionTime != nil {
		c.params.Set("mission_time", strconv.FormatFloat(*r.MissionTime, 'g', -1, 64))
	}
	body, contentType, err := r.body()
	c.body = body
	c.header.Set("Content-Type", contentType)
	return c, cmp.Or(nameErr, err, c.guard(r.Guard))
}

func (r Request) body() (body []byte, contentType string, err error) {
	switch {
	case len(r.Steps) == 0:
		return r.form()
	case len(r.Files)+len(r.Queries) > 0:
		return nil, "", fault.New(fault.Input, "a request has typed steps, or files and queries, but not both")
	}
	if body, err = json.Marshal(map[string][]Step{"steps": r.Steps}); err != nil {
		return nil, "", fault.New(fault.Input, "the steps cannot be sent: %w", err)
	}
	return body, "application/json", nil
}

func (r Request) form() (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for _, file := range r.Files {
		// Unlike CreateFormFile, this carries any character of a name.
		disposition := mime.FormatMediaType("form-data", map[string]string{"name": api.FilePart, "filename": file.Name})
		part, err := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
		if err == nil {
			_, err = part.Write(file.Text)
		}
		if err != nil {
			return nil, "", err
		}
	}
	for _, query := range r.Queries {
		if err := form.WriteField(api.QueryPart, query); err != nil {
			return nil, "", err
		}
	}
	err = form.Close()
	return buffer.Bytes(), form.FormDataContentType(), err
}

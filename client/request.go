package client

import (
	"bytes"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"strconv"
	"time"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/api"
)

// A Request is a script to run: its files in order, then its queries.
type Request struct {
	KB      string
	Files   []File
	Queries []string
	Text    bool // answer in text for people, not in JSON

	// The server's defaults stand for what is nil or zero here.
	Limit       *int     // sets to list in a row, or answer.All
	MissionTime *float64 // hours, for fault trees
	Timeout     time.Duration
	Memory      int64 // bytes
}

// A File is a script, or a model in the format that its name's extension says.
type File struct {
	Name string
	Text []byte
}

func (r Request) url(server *url.URL) string {
	params := url.Values{}
	if r.Limit != nil {
		params.Set("limit", answer.FormatLimit(*r.Limit))
	}
	if r.MissionTime != nil {
		params.Set("mission_time", strconv.FormatFloat(*r.MissionTime, 'g', -1, 64))
	}
	if r.Timeout > 0 {
		params.Set("timeout", r.Timeout.String())
	}
	if r.Memory > 0 {
		params.Set("memory", strconv.FormatInt(r.Memory, 10))
	}
	call := server.JoinPath("v1", "kbs", url.PathEscape(r.KB), "run")
	call.RawQuery = params.Encode()
	return call.String()
}

func (r Request) body() (body []byte, contentType string, err error) {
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

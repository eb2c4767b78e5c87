package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/internal/formats"
	"github.com/tmsdb/tmsdb/internal/typed"
	"github.com/tmsdb/tmsdb/logic"
)

const formType = "multipart/form-data"

func (s *server) readScript(w http.ResponseWriter, r *http.Request, in *runInput) (logic.Script, error) {
	hours, err := parameter("mission_time", in.MissionTime, formats.DefaultMissionTime,
		func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
	if err != nil {
		return logic.Script{}, err
	}
	body, err := s.readBody(w, r)
	if err != nil {
		return logic.Script{}, err
	}
	sources, queries := []formats.Source{{Name: tmsdb.ScriptName, Text: body}}, []string(nil)
	// A missing or malformed type comes back empty.
	switch mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType {
	case "", textType, "application/octet-stream", "application/x-www-form-urlencoded": // the last is curl's default
	case jsonType:
		return typed.Read(body)
	case formType:
		if sources, queries, err = readForm(body, params["boundary"]); err != nil {
			return logic.Script{}, fault.New(fault.Input, "the multipart body cannot be read: %w", err)
		}
	default:
		return logic.Script{}, withStatus(http.StatusUnsupportedMediaType,
			"send a script as %s, typed steps as %s, or files as %s, not %s", textType, jsonType, formType, mediaType)
	}
	return formats.Load(sources, queries, formats.Options{MissionTime: hours})
}

// readBody reads to the end, after which net/http watches for the client to go away.
func (s *server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := func() error {
		return fault.New(fault.TooLarge, "the request is larger than this server's limit of %s (tmsd --max-body)", humanize.IBytes(uint64(s.MaxBody)))
	}
	if r.ContentLength > s.MaxBody {
		return nil, tooLarge()
	}
	connection := http.NewResponseController(w)
	if err := connection.SetReadDeadline(time.Now().Add(bodyTimeout)); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.MaxBody))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge()
	}
	if err != nil {
		return nil, fault.New(fault.Input, "the request body cannot be read: %w", err)
	}
	return body, connection.SetReadDeadline(time.Time{})
}

// readForm takes the parts in order. Unlike http.Request's own parser, it keeps the folders in
// file names, which messages quote, and spills nothing to disk.
func readForm(body []byte, boundary string) (sources []formats.Source, queries []string, err error) {
	form := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			return sources, queries, nil
		}
		if err != nil {
			return nil, nil, err
		}
		text, err := io.ReadAll(part)
		if err != nil {
			return nil, nil, err
		}
		// A malformed header gives no name, which is refused below.
		switch _, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")); params["name"] {
		case api.FilePart:
			sources = append(sources, formats.Source{Name: cmp.Or(params["filename"], tmsdb.ScriptName), Text: text})
		case api.QueryPart:
			queries = append(queries, string(text))
		default:
			return nil, nil, fmt.Errorf("a part is named %q or %q, not %.40q", api.FilePart, api.QueryPart, params["name"])
		}
	}
}

package server

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/negotiation"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/catalog"
	"github.com/tmsdb/tmsdb/internal/api"
)

const (
	jsonType = "application/json"
	textType = "text/plain"
	utf8Text = textType + "; charset=utf-8"

	// maxEarlierOutput bounds the answers that a problem body carries, as it is not streamed.
	maxEarlierOutput = 16 << 20
)

type runInput struct {
	KB          string `path:"kb" doc:"The knowledge base, which its first write creates"`
	Format      string `query:"format" doc:"json, text, dot or mermaid; by default json, or text if Accept prefers that"`
	MissionTime string `query:"mission_time" doc:"Hours, for fault trees (8760 by default)"`
	Limits
	Guards
}

func (s *server) registerRun(calls huma.API) {
	run := call{"run", http.MethodPost, "/v1/kbs/{kb}/run", "Run a script", map[string]*huma.MediaType{jsonType: objectBody, textType: textBody}}
	register(s, calls, run, s.serveRun)
	form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
		api.FilePart:  {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		api.QueryPart: {Type: huma.TypeArray, Items: textBody.Schema},
	}}
	// Described only now, or huma would try to decode the body itself.
	calls.OpenAPI().Paths[run.path].Post.RequestBody = &huma.RequestBody{
		Content: map[string]*huma.MediaType{textType: textBody, jsonType: objectBody, formType: {Schema: form}},
	}
}

func (s *server) serveRun(w *response, r *http.Request, in *runInput) error {
	accepted := answer.JSON
	if negotiation.SelectQValueFast(r.Header.Get("Accept"), []string{jsonType, textType}) == textType {
		accepted = answer.Text
	}
	format, err := parameter("format", in.Format, accepted, answer.ParseFormat)
	if err != nil {
		return err
	}
	render := func(result answer.Result, to io.Writer) error { return result.Write(to, format) }
	result, err := s.run(w, r, in)
	if err != nil {
		s.fail(w, r, problemAfter(err, result, render))
		return nil
	}
	w.Header().Set("Content-Type", jsonType)
	if format != answer.JSON {
		w.Header().Set("Content-Type", utf8Text)
		for _, warning := range result.Warnings {
			w.Header().Add(api.WarningHeader, strings.Join(strings.FieldsFunc(warning, unicode.IsControl), " "))
		}
	}
	if err := render(result, w); err != nil {
		p := problem(err)
		p.Revision = result.Revision
		s.fail(w, r, p)
	}
	return nil
}

func (s *server) run(w http.ResponseWriter, r *http.Request, in *runInput) (answer.Result, error) {
	bounds, boundsErr := s.bounds(in.Limits)
	options, guardErr := in.options()
	if err := cmp.Or(catalog.CheckName(in.KB), boundsErr, guardErr); err != nil {
		return answer.Result{}, err
	}
	script, err := s.readScript(w, r, in)
	if err != nil {
		return answer.Result{}, err
	}
	options = append(options, tmsdb.Limit(bounds.Limit), tmsdb.Timeout(bounds.Timeout), tmsdb.Memory(bounds.Memory))
	return s.db.RunScript(r.Context(), in.KB, script, options...)
}

// problemAfter describes a script's failure together with what it had produced by then.
func problemAfter(err error, earlier answer.Result, render func(answer.Result, io.Writer) error) api.Problem {
	p := problem(err)
	p.Warnings = earlier.Warnings
	if len(earlier.Answers) == 0 {
		return p
	}
	var output boundedBuffer
	if err := render(earlier, &output); err != nil {
		p.Warnings = append(p.Warnings, "the answers before the failure are left out: "+err.Error())
	} else {
		p.Output = output.held.String()
	}
	return p
}

type boundedBuffer struct{ held bytes.Buffer }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.held.Len()+len(data) > maxEarlierOutput {
		return 0, errors.New("they are too long")
	}
	return b.held.Write(data)
}

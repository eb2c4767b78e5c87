package server

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
)

const (
	livePath  = "/livez"
	readyPath = "/readyz"
)

var needsToken = []map[string][]string{{"token": {}}}

type statusOutput struct{ Body api.Status }

func (s *server) registerStatus(calls huma.API) {
	huma.Register(calls, huma.Operation{
		OperationID: "status", Method: http.MethodGet, Path: "/v1/status", Summary: "Describe this member", Security: needsToken,
	}, s.status)
	huma.Register(calls, huma.Operation{
		OperationID: "live", Method: http.MethodGet, Path: livePath, Summary: "Succeed while the process serves",
	}, health(func() bool { return true }))
	huma.Register(calls, huma.Operation{
		OperationID: "ready", Method: http.MethodGet, Path: readyPath, Summary: "Succeed while a write can be served",
	}, health(func() bool { return s.db.Status().Err == nil }))
}

func (s *server) status(context.Context, *struct{}) (*statusOutput, error) {
	status := s.db.Status()
	body := api.Status{
		Role: status.Role, Ready: status.Err == nil, AppliedIndex: status.AppliedIndex, KnowledgeBases: status.KnowledgeBases,
	}
	if status.Err != nil {
		body.Error = status.Err.Error()
	}
	return &statusOutput{body}, nil
}

// health makes a check. It needs no token, so it does not say why it fails.
func health(healthy func() bool) func(context.Context, *struct{}) (*huma.StreamResponse, error) {
	return func(context.Context, *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			_, w := humago.Unwrap(ctx)
			if !healthy() {
				writeProblem(w, problem(fault.New(fault.Unavailable, "writes cannot be served; /v1/status says why")))
				return
			}
			_, _ = io.WriteString(w, "ok\n") // it fails only if the client has gone
		}}, nil
	}
}

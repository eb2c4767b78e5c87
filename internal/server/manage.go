package server

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tmsdb/tmsdb/catalog"
	"github.com/tmsdb/tmsdb/internal/api"
)

type (
	kbInput struct {
		KB string `path:"kb"`
	}
	nodesInput struct {
		KB     string `path:"kb"`
		Prefix string `query:"prefix" doc:"What the names start with"`
	}
	dropInput struct {
		KB string `path:"kb"`
		Guards
	}
)

func (s *server) registerManagement(calls huma.API) {
	register(s, calls, call{"list", http.MethodGet, "/v1/kbs", "List the knowledge bases", bodyOf[catalog.List](calls, jsonType)},
		func(w *response, r *http.Request, _ *struct{}) error { return w.sendJSON(s.db.List(r.Context())) })

	register(s, calls, call{"stats", http.MethodGet, "/v1/kbs/{kb}", "Describe a knowledge base", bodyOf[catalog.Stats](calls, jsonType)},
		func(w *response, r *http.Request, in *kbInput) error {
			return w.sendJSON(s.db.Stats(r.Context(), in.KB))
		})

	register(s, calls, call{"nodes", http.MethodGet, "/v1/kbs/{kb}/nodes", "Find nodes by name", bodyOf[api.Nodes](calls, jsonType)},
		func(w *response, r *http.Request, in *nodesInput) error {
			names, err := s.db.Nodes(r.Context(), in.KB, in.Prefix)
			return w.sendJSON(api.Nodes{Nodes: names}, err)
		})

	register(s, calls, call{"dump", http.MethodGet, "/v1/kbs/{kb}/dump", "Write a knowledge base as a script", map[string]*huma.MediaType{textType: textBody}},
		func(w *response, r *http.Request, in *kbInput) error {
			w.Header().Set("Content-Type", utf8Text)
			return s.db.Dump(r.Context(), in.KB, w)
		})

	register(s, calls, call{"drop", http.MethodDelete, "/v1/kbs/{kb}", "Drop a knowledge base", map[string]*huma.MediaType{jsonType: objectBody}},
		func(w *response, r *http.Request, in *dropInput) error {
			options, err := in.options()
			if err != nil {
				return err
			}
			return w.sendJSON(struct{}{}, s.db.Drop(r.Context(), in.KB, options...))
		})
}

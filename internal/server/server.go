// Package server is the HTTP API over an open database.
//
// Every call but the two health checks needs the token, every failure has a JSON problem body,
// and a request can neither outlive its client nor take the daemon down with it.
package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/fault"
)

// DefaultMaxBody is the size of the largest request body, unless Config says otherwise.
const DefaultMaxBody = 128 << 20

const (
	headerTimeout = 10 * time.Second
	bodyTimeout   = 5 * time.Minute
	writeTimeout  = time.Minute // for each write, so a long answer may take as long as it keeps moving
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 10 * time.Second
)

// Config sets a server up. A request may ask for less time or memory, but not for more.
type Config struct {
	Token   string
	MaxBody int64         // bytes
	Timeout time.Duration // for each query; zero means no limit
	Memory  int64         // bytes for each query
	Logger  *slog.Logger

	// Stopping, when it is closed, ends the watches, for which a shutdown would otherwise wait.
	Stopping <-chan struct{}
}

type server struct {
	Config
	db        *tmsdb.DB
	tokenHash [sha256.Size]byte
}

// New returns the API's handler.
func New(db *tmsdb.DB, config Config) http.Handler {
	s := &server{Config: config, db: db, tokenHash: sha256.Sum256([]byte(config.Token))}
	mux := http.NewServeMux()
	description := huma.DefaultConfig("tmsdb", "1")
	description.DocsPath, description.SchemasPath = "", "" // the first would load scripts from another site
	description.CreateHooks = nil                          // they add a "$schema" member to bodies
	description.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	api := humago.New(mux, description)
	s.registerRun(api)
	s.registerWatch(api)
	s.registerManagement(api)
	s.registerStatus(api)
	refuseOtherCalls(mux, api)
	return s.recovering(s.authenticating(mux))
}

// refuseOtherCalls replaces the mux's plain-text refusals.
func refuseOtherCalls(mux *http.ServeMux, api huma.API) {
	for path, item := range api.OpenAPI().Paths {
		method := http.MethodGet
		if item.Post != nil {
			method = http.MethodPost
		}
		if item.Delete != nil {
			method += ", " + http.MethodDelete
		}
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", method)
			writeProblem(w, problem(withStatus(http.StatusMethodNotAllowed, "this path takes %s", method)))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		writeProblem(w, problem(withStatus(http.StatusNotFound, "there is no such call; /openapi.json lists them")))
	})
}

func (s *server) authenticating(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		hash := sha256.Sum256([]byte(strings.TrimSpace(token))) // hides the token's length too
		known := subtle.ConstantTimeCompare(hash[:], s.tokenHash[:]) == 1 && strings.EqualFold(scheme, "Bearer")
		if known || r.URL.Path == livePath || r.URL.Path == readyPath {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeProblem(w, problem(fault.New(fault.Unauthorized, "the bearer token is missing or wrong")))
	})
}

func (s *server) recovering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := &response{ResponseWriter: w}
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if err, ok := cause.(error); !ok || !errors.Is(err, http.ErrAbortHandler) {
				s.Logger.Error("panic in a request", "path", r.URL.Path, "cause", cause, "stack", string(debug.Stack()))
			}
			out.fail(problem(errors.New("internal error; the server's log has the details")))
		}()
		next.ServeHTTP(out, r)
	})
}

// Listen opens address, which must be a loopback one: the token would travel in the clear.
func Listen(address string) (net.Listener, error) {
	resolved, err := loopbackAddress(address)
	if err != nil {
		return nil, err
	}
	return net.ListenTCP("tcp", resolved)
}

func loopbackAddress(address string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fault.New(fault.Input, "cannot listen on %s: %w", address, err)
	}
	if !resolved.IP.IsLoopback() {
		return nil, fault.New(fault.Input,
			"cannot listen on %s: tmsd has no TLS, so it serves loopback addresses only, such as 127.0.0.1:%d", address, resolved.Port)
	}
	return resolved, nil
}

// Serve answers requests until ctx ends. Those in progress then have a grace period before they are cut off.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	s := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	logger.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := s.Shutdown(grace); err != nil {
		logger.Warn("cutting off the requests still in progress")
		return s.Close()
	}
	return nil
}

// Tmsd serves a tmsdb data directory over HTTP.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/internal/cli"
	"github.com/tmsdb/tmsdb/internal/kb"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/internal/server"
	"github.com/tmsdb/tmsdb/internal/token"
)

// heapRoom keeps a daemon with little data from collecting after every few hundred
// requests, and one with much from needing twice the memory that its data takes.
func heapRoom(live uint64) uint64 { return max(32<<20, min(live, 192<<20), live/5) }

type settings struct {
	dir, address    string
	maxBody, memory cli.Size
	timeout         cli.Timeout
	maxQueries      int
	maxWatches      int
}

func main() {
	s := settings{maxBody: server.DefaultMaxBody, memory: kb.DefaultMemory, timeout: cli.Timeout(runner.DefaultTimeout)}
	cmd := &cobra.Command{
		Use:   "tmsd",
		Short: "Serve a truth-maintenance database over HTTP",
		Long: "Serve a truth-maintenance database over HTTP.\n\n" +
			"Calls need the token in " + token.Variable + " or, without that, the one in ~/.tmsdb/token,\n" +
			"which tmsd makes at its first start and tmsctl finds by itself.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.serve(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&s.dir, "data", "", "the data `directory` (default ~/.tmsdb/data)")
	flags.StringVar(&s.address, "listen", api.DefaultAddress, "the loopback `HOST:PORT` to serve; port 0 picks a free one")
	flags.Var(&s.maxBody, "max-body", "the largest request")
	flags.Var(&s.timeout, "timeout", "the most time for each query; 0 for no limit")
	flags.Var(&s.memory, "memory", "the most memory for each query")
	flags.IntVar(&s.maxQueries, "max-queries", tmsdb.DefaultMaxQueries, "how many queries are worked on at once; others wait")
	flags.IntVar(&s.maxWatches, "max-watches", tmsdb.DefaultMaxWatches, "how many watches are served at once; each counts once more for every 100,000 statements")
	os.Exit(cli.Main(cmd))
}

func (s settings) serve(ctx context.Context) (err error) {
	cli.PaceCollector(heapRoom)
	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if s.dir == "" {
		if s.dir, err = token.HomePath("data"); err != nil {
			return fmt.Errorf("there is no default data directory (%w); give --data", err)
		}
	}
	listener, err := server.Listen(s.address) // first, so that a bad address leaves nothing behind
	if err != nil {
		return err
	}
	defer listener.Close()
	secret, origin, err := token.ForServer()
	if err != nil {
		return err
	}
	db, err := tmsdb.Open(s.dir, tmsdb.WithLogger(logger), tmsdb.WithMaxQueries(s.maxQueries), tmsdb.WithMaxWatches(s.maxWatches))
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once, which loses nothing
	handler := server.New(db, server.Config{
		Token: secret, MaxBody: int64(s.maxBody), Timeout: time.Duration(s.timeout), Memory: int64(s.memory), Logger: logger, Stopping: ctx.Done(),
	})
	logger.Info("serving", "url", "http://"+listener.Addr().String(), "data", s.dir, "token_from", origin)
	return errors.Join(server.Serve(ctx, listener, handler, logger), db.Close())
}

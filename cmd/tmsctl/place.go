package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/catalog"
	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/internal/token"
	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/watch"
)

// A database is a server or a data directory.
type database interface {
	List(ctx context.Context) (catalog.List, error)
	Stats(ctx context.Context, kb string) (catalog.Stats, error)
	Nodes(ctx context.Context, kb, prefix string) ([]string, error)
	Dump(ctx context.Context, kb string, out io.Writer) error
	Drop(ctx context.Context, kb string, guard client.Guard) error
	Watch(ctx context.Context, request watch.Request) iter.Seq2[watch.Event, error]
	Run(ctx context.Context, request client.Request, out io.Writer) (warnings []string, err error)
}

// placeFlags say where a stored knowledge base is.
type placeFlags struct {
	kb, servers, dir string
	creates          bool // the command may make the directory
}

func (f *placeFlags) declare(cmd *cobra.Command) {
	flags := cmd.PersistentFlags()
	flags.StringVar(&f.kb, "kb", "default", "the knowledge base's `name`")
	flags.StringVar(&f.servers, "server", "http://"+api.DefaultAddress, "the server's `URL`, or several with commas, to try in turn")
	flags.StringVar(&f.dir, "db", "", "use this data `directory`, with no server")
	cmd.MarkFlagsMutuallyExclusive("server", "db")
}

// use opens the database for the length of some work.
func (f *placeFlags) use(cmd *cobra.Command, work func(context.Context, database) error) error {
	if err := catalog.CheckName(f.kb); err != nil {
		return err
	}
	if cmd.Flags().Changed("db") {
		return f.useDirectory(cmd.Context(), work)
	}
	servers, err := client.ParseServers(f.servers)
	if err != nil {
		return err
	}
	secret, err := token.ForClient(servers)
	if err != nil {
		return err
	}
	return work(cmd.Context(), client.New(servers, secret))
}

func (f *placeFlags) useDirectory(ctx context.Context, work func(context.Context, database) error) error {
	if f.dir == "" {
		return fault.New(fault.Input, "--db needs a directory")
	}
	if _, err := os.Stat(f.dir); errors.Is(err, os.ErrNotExist) && !f.creates {
		return fault.New(fault.Input, "there is no directory %s", f.dir)
	}
	db, err := tmsdb.Open(f.dir)
	if err != nil {
		return err
	}
	return cmp.Or(work(ctx, directory{db}), db.Close())
}

// A directory gives the embedded database the client's manners.
type directory struct{ *tmsdb.DB }

func (d directory) Run(ctx context.Context, request client.Request, out io.Writer) ([]string, error) {
	return runLocally(ctx, request, out, false, func(script logic.Script, bounds runner.Options) (answer.Result, error) {
		options := append(guardOptions(request.Guard), tmsdb.Limit(bounds.Limit), tmsdb.Timeout(bounds.Timeout), tmsdb.Memory(bounds.Memory))
		return d.RunScript(ctx, request.KB, script, options...)
	})
}

func (d directory) Drop(ctx context.Context, kb string, guard client.Guard) error {
	return d.DB.Drop(ctx, kb, guardOptions(guard)...)
}

func guardOptions(guard client.Guard) []tmsdb.RunOption {
	if guard.IfRevision == nil {
		return []tmsdb.RunOption{tmsdb.Key(guard.Key)}
	}
	return []tmsdb.RunOption{tmsdb.Key(guard.Key), tmsdb.IfRevision(*guard.IfRevision)}
}

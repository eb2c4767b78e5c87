package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/internal/api"
	"github.com/tmsdb/tmsdb/internal/token"
)

type runFlags struct {
	scriptFlags
	kb, servers, dir string
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run FILE... [-q QUERY]...",
		Short: "Run a script against a stored knowledge base",
		Long: "Run a script against a knowledge base on a server or, with --db, in a data directory.\n" +
			"The first write creates the knowledge base.\n\n" + filesHelp,
		Example: `  tmsctl run plant.tms --kb plant
  tmsctl run --kb plant -q 'label(flow)'
  tmsctl run plant.tms --db ./data`,
		Args: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 && len(flags.queries) == 0 {
				return errors.New(`name a file to run, "-" for standard input, or a query with -q`)
			}
			if cmd.Flags().Changed("db") && flags.dir == "" {
				return errors.New("--db needs a directory")
			}
			return tmsdb.CheckName(flags.kb)
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			if flags.dir != "" {
				return flags.runEmbedded(cmd.Context(), paths)
			}
			if !cmd.Flags().Changed("timeout") {
				flags.timeout = 0 // the server's own limit applies
			}
			return flags.runRemote(cmd.Context(), paths)
		},
	}
	flags.declare(cmd)
	cmd.Flags().StringVar(&flags.kb, "kb", "default", "the knowledge base's `name`")
	cmd.Flags().StringVar(&flags.servers, "server", "http://"+api.DefaultAddress, "the server's `URL`, or several with commas, to try in turn")
	cmd.Flags().StringVar(&flags.dir, "db", "", "use this data `directory`, with no server")
	cmd.MarkFlagsMutuallyExclusive("server", "db")
	return cmd
}

func (f *runFlags) runEmbedded(ctx context.Context, paths []string) error {
	script, err := f.load(paths)
	if err != nil {
		return err
	}
	db, err := tmsdb.Open(f.dir)
	if err != nil {
		return err
	}
	err = f.print(db.RunScript(ctx, f.kb, script,
		tmsdb.Limit(int(f.limit)), tmsdb.Timeout(time.Duration(f.timeout)), tmsdb.Memory(int64(f.memory))))
	return cmp.Or(err, db.Close())
}

func (f *runFlags) runRemote(ctx context.Context, paths []string) error {
	servers, err := client.ParseServers(f.servers)
	if err != nil {
		return err
	}
	sources, err := readSources(paths)
	if err != nil {
		return err
	}
	secret, err := token.ForClient(servers)
	if err != nil {
		return err
	}
	request := client.Request{
		KB: f.kb, Queries: f.queries, Text: !f.json, Limit: new(int(f.limit)), MissionTime: &f.missionTime,
		Timeout: time.Duration(f.timeout), Memory: int64(f.memory),
	}
	for _, source := range sources {
		request.Files = append(request.Files, client.File(source))
	}
	warnings, err := client.New(servers, secret).Run(ctx, request, os.Stdout)
	warn(warnings)
	return err
}

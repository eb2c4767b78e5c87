package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/internal/shell"
)

func shellCommand() *cobra.Command {
	var flags scriptFlags
	var scratch bool
	place := placeFlags{creates: true}
	cmd := &cobra.Command{
		Use:   "shell [FILE...]",
		Short: "Type statements and queries",
		Long: "Type statements and queries, with history and completion.\n\n" +
			"The shell works on the server or, with --db, in a data directory. Given files and none of\n" +
			"--kb, --server and --db, or given --scratch, it works in memory and stores nothing.\n\n" + filesHelp,
		Example: `  tmsctl shell --kb plant
  tmsctl shell circuit.tms`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := readFiles(paths)
			if err != nil {
				return err
			}
			given := cmd.Flags().Changed
			if scratch || len(files) > 0 && !given("kb") && !given("server") && !given("db") {
				pad := scratchpad{Scratch: runner.NewScratch()}
				return serveShell(cmd.Context(), pad, "(scratch)", flags.request(cmd, pad, files))
			}
			return place.use(cmd, func(ctx context.Context, db database) error {
				if _, err := db.List(ctx); err != nil { // a wrong address or token shows before anything is typed
					return err
				}
				return serveShell(ctx, db, place.kb, flags.request(cmd, db, files))
			})
		},
	}
	flags.declare(cmd)
	place.declare(cmd)
	cmd.Flags().BoolVar(&scratch, "scratch", false, "work in memory, and store nothing")
	for _, stored := range []string{"kb", "server", "db"} {
		cmd.MarkFlagsMutuallyExclusive("scratch", stored)
	}
	return cmd
}

// serveShell runs the request's own script, if it has one, and then each entry in its place.
func serveShell(ctx context.Context, e engine, kb string, request client.Request) error {
	if request.KB = kb; len(request.Files)+len(request.Queries) > 0 {
		if err := runAndPrint(ctx, e, request); err != nil {
			return err
		}
	}
	return shell.Shell{
		Name: kb,
		Run: func(ctx context.Context, file string, text []byte) ([]string, error) {
			request.Files, request.Queries = []client.File{{Name: file, Text: text}}, nil
			return e.Run(ctx, request, os.Stdout)
		},
		Nodes: func(ctx context.Context, prefix string) ([]string, error) { return e.Nodes(ctx, kb, prefix) },
	}.Serve(ctx)
}

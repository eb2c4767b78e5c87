package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb/internal/cli"
	"github.com/tmsdb/tmsdb/internal/large"
	"github.com/tmsdb/tmsdb/internal/runner"
)

// heapSlack is more than most runs ever allocate, so they never collect.
const heapSlack = 256 << 20

// A script of largeInput bytes or more fills megabytes of heap, about heapPerByte for each.
const largeInput, heapPerByte = 256 << 10, 100

func solveCommand() *cobra.Command {
	var flags scriptFlags
	cmd := &cobra.Command{
		Use:   "solve FILE... [-q QUERY]...",
		Short: "Evaluate a script and print its answers, storing nothing",
		Long:  "Evaluate a script and print its answers, storing nothing.\n\n" + filesHelp,
		Example: `  tmsctl solve circuit.tms -q diagnoses
  tmsctl solve tree.xml --limit all --json`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New(`name a file to solve, or "-" for standard input`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			cli.PaceCollector(func(live uint64) uint64 { return max(heapSlack, live) })
			files, err := readFiles(paths)
			if err != nil {
				return err
			}
			size := 0
			for _, file := range files {
				size += len(file.Text)
			}
			if size >= largeInput {
				large.PrepareHeap(min(heapSlack, heapPerByte*size))
			}
			pad := scratchpad{Scratch: runner.NewScratch(), once: true}
			return runAndPrint(cmd.Context(), pad, flags.request(cmd, pad, files))
		},
	}
	flags.declare(cmd)
	return cmd
}

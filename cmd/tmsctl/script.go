package main

import (
	"cmp"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/cli"
	"github.com/tmsdb/tmsdb/internal/formats"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/logic"
)

const filesHelp = `The files are read in order, as one script. A name that ends in .xml is an Open-PSA
fault tree, one in .cnf a DIMACS formula, and "-" is standard input.`

// scriptFlags are the flags that solve and run share.
type scriptFlags struct {
	queries     []string
	json        bool
	limit       limitFlag
	missionTime float64
	timeout     cli.Timeout
	memory      cli.Size
}

func (f *scriptFlags) declare(cmd *cobra.Command) {
	f.limit, f.timeout = answer.DefaultLimit, cli.Timeout(runner.DefaultTimeout)
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.queries, "query", "q", nil, "a `query` to ask after the files; may be repeated")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.Var(&f.limit, "limit", `sets to list in each row: a number, or "all"`)
	flags.Float64Var(&f.missionTime, "mission-time", formats.DefaultMissionTime, "a fault tree's mission time, in `hours`")
	flags.Var(&f.timeout, "timeout", "time for each query; 0 for no limit")
	flags.Var(&f.memory, "memory", "memory for each query, such as 512MiB")
}

func (f *scriptFlags) load(paths []string) (logic.Script, error) {
	sources, err := readSources(paths)
	if err != nil {
		return logic.Script{}, err
	}
	return formats.Load(sources, f.queries, formats.Options{MissionTime: f.missionTime})
}

func readSources(paths []string) ([]formats.Source, error) {
	sources := make([]formats.Source, len(paths))
	for i, path := range paths {
		text, err := readFile(path)
		if err != nil {
			return nil, fault.New(fault.Input, "%w", err)
		}
		if len(text) > logic.MaxInput {
			return nil, fault.New(fault.TooLarge, "%s is larger than the limit of %s", path, humanize.IBytes(logic.MaxInput))
		}
		sources[i] = formats.Source{Name: path, Text: text}
	}
	return sources, nil
}

// readFile stops just past the limit, as a pipe may never end.
func readFile(path string) (text []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	return io.ReadAll(io.LimitReader(file, logic.MaxInput+1))
}

// print shows a script's result, or as much of it as came before its failure, which it returns.
func (f *scriptFlags) print(result answer.Result, failure error) error {
	if !f.json || failure != nil {
		defer warn(result.Warnings) // last, where a long answer does not scroll them away
	}
	if failure != nil && len(result.Answers) == 0 {
		return failure
	}
	if f.json {
		return cmp.Or(failure, result.WriteJSON(os.Stdout))
	}
	return cmp.Or(failure, result.WriteText(os.Stdout))
}

func warn(warnings []string) {
	for _, warning := range warnings {
		cli.Report(os.Stderr, "warning", warning)
	}
}

type limitFlag int

func (l *limitFlag) String() string { return answer.FormatLimit(int(*l)) }
func (*limitFlag) Type() string     { return "N" }

func (l *limitFlag) Set(text string) error {
	limit, err := answer.ParseLimit(text)
	*l = limitFlag(limit)
	return err
}

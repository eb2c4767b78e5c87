// Command tmsbench times tmsctl beside clingo and SCRAM, checks that their answers agree, and
// prints a Markdown table. It exits with status 1 if an answer differs or a program fails.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tmsdb/tmsdb/internal/workloads"
)

type options struct {
	data, tmsctl string
	print        string // a key of forms, or "" to run
	filter       *regexp.Regexp
	repeats      int
	timeout      time.Duration
	seed         uint32
	shuffle      bool
	cases        []string // each FAMILY:SIZE
}

var forms = map[string]func(*workloads.Network) string{
	"script": (*workloads.Network).Script,
	"clingo": (*workloads.Network).Clingo,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "tmsbench:", err)
		os.Exit(1)
	}
}

func parse(args []string, stderr io.Writer) (options, error) {
	o := options{filter: regexp.MustCompile(""), seed: 1}
	flags := flag.NewFlagSet("tmsbench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintf(stderr, "usage: tmsbench [flags] [FAMILY:SIZE]...\n\nWith no case, runs the standard ones. Families: %s.\n\n",
			strings.Join(workloads.Families(), ", "))
		flags.PrintDefaults()
	}
	flags.StringVar(&o.data, "data", os.Getenv(workloads.DataVariable), "the `folder` that holds fault-trees/ and cnf/")
	flags.StringVar(&o.tmsctl, "tmsctl", "", "time this `program` instead of building tmsctl")
	flags.StringVar(&o.print, "print", "", "print the cases in this `form`, script or clingo, and run nothing")
	flags.TextVar(o.filter, "filter", regexp.MustCompile(""), "run the cases whose names match this `regexp`")
	flags.IntVar(&o.repeats, "repeats", 1, "runs of each program; the median is shown")
	flags.DurationVar(&o.timeout, "timeout", 30*time.Second, "stop a run after this long")
	flags.BoolVar(&o.shuffle, "shuffle", false, "state generated networks in random order")
	flags.Func("seed", "the `number` that seeds generated networks (default 1)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 32)
		o.seed = uint32(seed)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.cases = flags.Args()
	if o.repeats < 1 || o.timeout <= 0 {
		return o, errors.New("--repeats and --timeout must be positive")
	}
	if o.print != "" && (forms[o.print] == nil || len(o.cases) == 0) {
		return o, errors.New("--print takes script or clingo, then a case: --print script parity:4")
	}
	return o, nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	o, err := parse(args, stderr)
	if err != nil {
		return err
	}
	if o.print != "" {
		return printCases(o, stdout)
	}
	dir, err := os.MkdirTemp("", "tmsbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if o.data == "" && len(o.cases) == 0 {
		fmt.Fprintf(stderr, "Skipping fault trees and CNF files: neither --data nor $%s names their folder.\n", workloads.DataVariable)
	}
	benchmarks, err := selectBenchmarks(o, dir)
	if err != nil {
		return err
	}
	if o.tmsctl == "" {
		o.tmsctl = filepath.Join(dir, "tmsctl.exe") // Windows needs the extension; others ignore it
		build := exec.CommandContext(ctx, "go", "build", "-o", o.tmsctl, "github.com/tmsdb/tmsdb/cmd/tmsctl")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building tmsctl: %w\n%s", err, output)
		}
	}
	return report(ctx, o, benchmarks, stdout)
}

func printCases(o options, stdout io.Writer) error {
	for _, name := range o.cases {
		network, err := generate(name, o)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(stdout, forms[o.print](network)); err != nil {
			return err
		}
	}
	return nil
}

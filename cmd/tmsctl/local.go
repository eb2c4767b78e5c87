package main

import (
	"cmp"
	"context"
	"io"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/internal/formats"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/logic"
)

// runLocally does in this process what a server does for client.Run, given a request from scriptFlags.
func runLocally(ctx context.Context, request client.Request, out io.Writer, transient bool, run func(logic.Script, runner.Options) (answer.Result, error)) ([]string, error) {
	sources := make([]formats.Source, len(request.Files))
	for i, file := range request.Files {
		sources[i] = formats.Source(file)
	}
	script, err := formats.Load(sources, request.Queries, formats.Options{MissionTime: *request.MissionTime, Transient: transient})
	if err != nil {
		return nil, err
	}
	result, failure := run(script, runner.Options{Limit: *request.Limit, Timeout: request.Timeout, Memory: request.Memory})
	if failure == nil || len(result.Answers) > 0 {
		failure = cmp.Or(failure, result.Write(interruptible{ctx, out}, *request.Format))
	}
	if failure == nil && *request.Format == answer.JSON {
		return nil, nil // it holds the warnings
	}
	return result.Warnings, failure
}

// An interruptible writer stops a long listing when its context ends.
type interruptible struct {
	ctx context.Context
	out io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(data)
}

// A scratchpad is a knowledge base that is stored nowhere.
type scratchpad struct {
	runner.Scratch
	once bool // it runs one request, and is gone
}

func (s scratchpad) Run(ctx context.Context, request client.Request, out io.Writer) ([]string, error) {
	return runLocally(ctx, request, out, s.once, func(script logic.Script, bounds runner.Options) (answer.Result, error) {
		return runner.Run(ctx, s.Scratch, script, bounds)
	})
}

func (s scratchpad) Nodes(_ context.Context, _, prefix string) ([]string, error) {
	return s.Scratch.Nodes(prefix), nil
}

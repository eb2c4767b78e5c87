package server

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/fault"
	"github.com/tmsdb/tmsdb/internal/runner"
)

// Parameters are strings, read here, so that a bad one gets the same problem body as all else.
// The groups that calls share are exported because huma fills in no others.

// Limits are the parameters that bound queries.
type Limits struct {
	Limit   string `query:"limit" doc:"Sets to list in each row: a number (20 by default), or all"`
	Timeout string `query:"timeout" doc:"Time for each query, such as 30s, up to the server's limit"`
	Memory  string `query:"memory" doc:"Memory for each query, such as 512MiB, up to the server's limit"`
}

// Guards are the parameters that guard a write.
type Guards struct {
	IfRevision string `query:"if_revision" doc:"The revision that the knowledge base must be at; 0 if it must not exist"`
	Key        string `header:"Idempotency-Key" doc:"However often the write is sent with this key, it is applied once"`
}

// parameter reads the value of an optional parameter.
func parameter[T any](name, text string, absent T, parse func(string) (T, error)) (T, error) {
	if text == "" {
		return absent, nil
	}
	value, err := parse(text)
	if err != nil {
		return value, fault.New(fault.Input, "parameter %s: %w", name, err)
	}
	return value, nil
}

func parseRevision(text string) (*uint64, error) {
	revision, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("a revision is a whole number, not %.40q", text)
	}
	return &revision, nil
}

func (s *server) bounds(in Limits) (runner.Options, error) {
	limit, limitErr := parameter("limit", in.Limit, answer.DefaultLimit, answer.ParseLimit)
	timeout, timeoutErr := parameter("timeout", in.Timeout, 0, time.ParseDuration)
	memory, memoryErr := parameter("memory", in.Memory, 0, humanize.ParseBytes)
	if timeout <= 0 || (s.Timeout > 0 && timeout > s.Timeout) {
		timeout = s.Timeout
	}
	if memory == 0 || memory > uint64(s.Memory) {
		memory = uint64(s.Memory)
	}
	return runner.Options{Limit: limit, Timeout: timeout, Memory: int64(memory)}, errors.Join(limitErr, timeoutErr, memoryErr)
}

func (g Guards) options() ([]tmsdb.RunOption, error) {
	options := []tmsdb.RunOption{tmsdb.Key(g.Key)}
	revision, err := parameter("if_revision", g.IfRevision, nil, parseRevision)
	if revision != nil {
		options = append(options, tmsdb.IfRevision(*revision))
	}
	return options, err
}

package tmsdb

import (
	"log/slog"
	"time"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/replication"
)

// How many queries a database works on at once, and how many watches it serves, unless told otherwise.
const (
	DefaultMaxQueries = 16
	DefaultMaxWatches = 64
)

// An Option changes how Open sets a database up.
type Option func(*settings)

type settings struct {
	node       replication.Options
	maxQueries int
	maxWatches int
}

// WithLogger sends the database's log to logger. By default it logs nothing.
func WithLogger(logger *slog.Logger) Option {
	return func(s *settings) { s.node.Logger = logger }
}

// WithAllowance sets how much work a transaction may spend on derived data. What is left
// over falls to the first query that needs it, so answers never depend on the allowance.
func WithAllowance(work int) Option {
	return func(s *settings) { s.node.Allowance = work }
}

// WithMaxQueries sets how many queries are worked on at once. Others wait, within their time limit.
func WithMaxQueries(n int) Option {
	return func(s *settings) { s.maxQueries = n }
}

// WithMaxWatches sets how many watches are served at once. Others are refused.
// A watch copies its knowledge base, so it counts once more for each 100,000 statements.
func WithMaxWatches(n int) Option {
	return func(s *settings) { s.maxWatches = n }
}

// A RunOption bounds each query of one script, or guards its writes.
type RunOption func(*runSettings)

type runSettings struct {
	runner.Options
	ifRevision *uint64
	key        string
}

func newRunSettings(options []RunOption) runSettings {
	s := runSettings{Options: runner.Options{Limit: answer.DefaultLimit, Timeout: runner.DefaultTimeout}}
	for _, option := range options {
		option(&s)
	}
	return s
}

// IfRevision makes a script fail with fault.Conflict unless its first transaction finds the knowledge
// base at this revision, and each later one finds it as the one before left it. Zero means that it must not exist.
func IfRevision(revision uint64) RunOption {
	return func(o *runSettings) { o.ifRevision = &revision }
}

// Key gives a script an idempotency key: however often it is run, each of its transactions is applied once.
// Other writes under that key are refused. The latest replication.MaxKeys keys are remembered. An empty key is none.
func Key(key string) RunOption {
	return func(o *runSettings) { o.key = key }
}

// Limit sets how many sets a row lists: answer.DefaultLimit by default, answer.All for every one.
func Limit(sets int) RunOption {
	return func(o *runSettings) { o.Limit = sets }
}

// Timeout sets how long a query may take: five minutes by default, zero for no limit.
func Timeout(limit time.Duration) RunOption {
	return func(o *runSettings) { o.Timeout = limit }
}

// Memory sets how many bytes a query may work in. Zero means the default.
func Memory(bytes int64) RunOption {
	return func(o *runSettings) { o.Memory = bytes }
}

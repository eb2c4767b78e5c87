package tmsdb

import (
	"log/slog"
	"time"

	"github.com/tmsdb/tmsdb/internal/runner"
	"github.com/tmsdb/tmsdb/replication"
)

// DefaultMaxQueries is how many queries a database works on at once unless told otherwise.
const DefaultMaxQueries = 16

// An Option changes how Open sets a database up.
type Option func(*settings)

type settings struct {
	node       replication.Options
	maxQueries int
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

// A RunOption bounds each query of one script.
type RunOption func(*runner.Options)

// Limit sets how many sets a row lists: answer.DefaultLimit by default, answer.All for every one.
func Limit(sets int) RunOption {
	return func(o *runner.Options) { o.Limit = sets }
}

// Timeout sets how long a query may take: five minutes by default, zero for no limit.
func Timeout(limit time.Duration) RunOption {
	return func(o *runner.Options) { o.Timeout = limit }
}

// Memory sets how many bytes a query may work in. Zero means the default.
func Memory(bytes int64) RunOption {
	return func(o *runner.Options) { o.Memory = bytes }
}

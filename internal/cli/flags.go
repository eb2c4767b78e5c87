package cli

import (
	"errors"
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

// A Size is a flag that holds a positive number of bytes, written as "512MiB" or "2GB".
type Size int64

func (s *Size) String() string {
	if *s == 0 {
		return "0" // which the help takes for no default
	}
	return humanize.IBytes(uint64(*s))
}

// Type names the flag's value in the help.
func (*Size) Type() string { return "size" }

// Set reads the flag.
func (s *Size) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return errors.New("give a size above zero, such as 512MiB")
	}
	*s = Size(bytes)
	return nil
}

// A Timeout is a flag that holds a duration that is not negative.
type Timeout time.Duration

func (t *Timeout) String() string {
	if *t == 0 {
		return "0"
	}
	return time.Duration(*t).String()
}

// Type names the flag's value in the help.
func (*Timeout) Type() string { return "duration" }

// Set reads the flag.
func (t *Timeout) Set(text string) error {
	limit, err := time.ParseDuration(text)
	if err != nil || limit < 0 {
		return errors.New("give a time with its unit, such as 30s or 5m")
	}
	*t = Timeout(limit)
	return nil
}

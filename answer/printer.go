package answer

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"sync"
)

// A printer buffers output and remembers the first failure, after which it writes nothing.
type printer struct {
	out *bufio.Writer
	err error
}

// buffers are reused, as a server prints many answers far shorter than one.
var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 32<<10) }}

func newPrinter(w io.Writer) printer {
	out := buffers.Get().(*bufio.Writer)
	out.Reset(w)
	return printer{out: out}
}

func (p *printer) print(texts ...string) {
	for _, text := range texts {
		if p.err == nil {
			_, p.err = p.out.WriteString(text)
		}
	}
}

func (p *printer) printf(format string, args ...any) {
	if p.err == nil {
		_, p.err = fmt.Fprintf(p.out, format, args...)
	}
}

// sets yields a row's sets with their positions, until the listing or the output fails.
func (p *printer) sets(row Row) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		if row.Sets == nil || p.err != nil {
			return
		}
		i := 0
		for set, err := range row.Sets {
			if p.err = err; err != nil || !yield(i, set) || p.err != nil {
				return
			}
			i++
		}
	}
}

func (p *printer) flush() {
	if p.err == nil {
		p.err = p.out.Flush()
	}
}

// finish drops what is still buffered after a failure, so a short answer is whole or absent.
func (p *printer) finish() error {
	p.flush()
	p.out.Reset(nil)
	buffers.Put(p.out)
	return p.err
}

package logic

import (
	"slices"
	"strings"
)

// A plainReader is a short cut past the parser for what large scripts and logs mostly hold:
// "assume a" and "a :- b, c", with plain names and single spaces. It declines anything else.
type plainReader struct {
	text   string
	offset int
}

// plainGoals is the longest body that the short cut takes.
const plainGoals = 16

// statement reads a canonical statement. The caller must check that nothing of it follows.
func (p *plainReader) statement() (Statement, bool) {
	if p.skip("assume ") {
		name := p.name()
		return Statement{Kind: Assume, Head: Atom(name)}, isPlainNode(name)
	}
	head := p.name()
	if !p.skip(" :- ") || !isPlainNode(head) && Atom(head) != False {
		return Statement{}, false
	}
	names := make([]string, 0, plainGoals)
	for more := true; more; more = p.skip(", ") {
		name := p.name()
		if !isPlainNode(name) || len(names) == plainGoals {
			return Statement{}, false
		}
		names = append(names, name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	body := make([]Term, len(names))
	for i, name := range names {
		body[i] = Atom(name)
	}
	return Statement{Kind: Justify, Head: Atom(head), Body: body}, true
}

func (p *plainReader) skip(prefix string) bool {
	if !strings.HasPrefix(p.text[p.offset:], prefix) {
		return false
	}
	p.offset += len(prefix)
	return true
}

func (p *plainReader) name() string {
	start := p.offset
	p.offset = alphanumeric.end(p.text, start)
	return p.text[start:p.offset]
}

func isPlainNode(word string) bool {
	return word != "" && lower.has(word[0]) && !prefixOperator(word).exists() && !isTest(word, 0)
}

// plainLines reads the lines that the short cut can take, from the next token on.
func (r *reader) plainLines() {
	for offset := r.token.start; ; {
		p := plainReader{r.text, offset}
		s, ok := p.statement()
		if !ok || p.offset-offset > MaxStatement || !p.skip(".\n") && !p.skip(".\r\n") {
			if offset > r.token.start {
				r.token.end = offset
				r.advance()
			}
			return
		}
		r.changes = append(r.changes, Change{Statement: s, Pos: r.locator.At(offset)})
		offset = p.offset
	}
}

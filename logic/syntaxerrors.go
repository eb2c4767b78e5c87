package logic

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// foreignOperators maps what other languages write to what this one does.
var foreignOperators = map[string]string{
	"<=": "=<", "=/=": `=\=`, "<>": `\=`, "/=": `\=`, "!": `\=`,
	":=": ":-", "-:": ":-", "<--": ":-", "if": ":-", ":::": "::",
	"&": ",", "&&": ",", "and": ",", "|": ";", "or": ";",
}

func (l *lexer) failCharacter(offset int) {
	r, _ := utf8.DecodeRuneInString(l.text[offset:])
	switch {
	case strings.ContainsRune("‘’‚“”„«»`´", r):
		l.fail(offset, `%c is not a straight quote; write ' around a name and " around a string`, r)
	case strings.ContainsRune("‐‑‒–—−", r):
		l.fail(offset, "%c is a typographic dash; write - instead", r)
	case r == 0:
		l.fail(offset, "unexpected NUL byte; is this a binary file, or UTF-16 without a byte-order mark?")
	}
	l.fail(offset, "unexpected character %q (%U); a name that contains it needs quotes", r, r)
}

func (l *lexer) failFullStop(offset int) {
	switch next := l.byteAt(offset + 1); {
	case digit.has(next) && offset > 0 && !alphanumeric.has(l.text[offset-1]), digit.has(next) && offset == 0:
		l.fail(offset, "a number needs a digit before its point, as in 0.5")
	case next == ')', next == ']':
		l.fail(offset, "the full stop belongs after the closing bracket")
	}
	l.fail(offset, "a full stop needs a space or a new line after it; a name that contains one needs quotes")
}

// found describes the next token.
func (l *lexer) found() string {
	switch l.token.kind {
	case endOfInput:
		return "the end of the input"
	case fullStop:
		return "a full stop"
	case valueToken:
		return Brief(l.token.value)
	case punctuation:
		return strconv.Quote(l.token.text)
	}
	return `"` + Brief(Atom(l.token.text)) + `"`
}

func (p *parser) failMissingTerm() {
	if p.token.kind == endOfInput {
		p.fail(p.previousEnd, "expected a term, but the input ends here")
	}
	p.fail(p.token.start, "expected a term, found %s", p.found())
}

func (p *parser) failPrefix(name string, offset int) {
	if name == "not" || name == `\+` {
		p.fail(offset, "put brackets around this negation")
	}
	p.fail(offset, `"%s" can only start a statement; is a full stop missing before it?`, name)
}

func (p *parser) failUnclosed(open int, closer byte) {
	if p.token.kind == fullStop || p.token.kind == endOfInput {
		p.fail(open, `this "%c" is never closed`, p.text[open])
	}
	p.failAfterTerm(fmt.Sprintf(`"," or "%c"`, closer))
}

// failUnended explains why the next token, which follows a whole term, is not a full stop.
func (p *parser) failUnended() {
	first := p.text[p.start:]
	switch {
	case strings.HasPrefix(first, "#"), strings.HasPrefix(first, "//"), strings.HasPrefix(first, "--"):
		p.fail(p.start, "a comment starts with %% or is enclosed in /* and */")
	case strings.HasPrefix(first, "?"):
		p.fail(p.start, `a query starts with "?-"`)
	case p.at(')'), p.at(']'), p.at('}'):
		p.fail(p.token.start, "this %s closes nothing", p.found())
	case p.token.kind == endOfInput,
		strings.ContainsAny(p.text[p.previousEnd:p.token.start], "\n\r") && !p.infix(inBrackets).exists():
		p.fail(p.previousEnd, "missing full stop at the end of this statement")
	}
	word := first[:alphanumeric.end(first, 0)]
	if lowered := strings.ToLower(word); lowered != word && prefixOperator(lowered).exists() {
		p.fail(p.start, `write "%s" in lower case`, lowered)
	}
	p.failAfterTerm(`an operator, "," or a full stop`)
}

func (p *parser) failAfterTerm(expected string) {
	offset := p.token.start
	if p.token.kind == nameToken || p.token.kind == punctuation {
		if ours, ok := foreignOperators[p.token.text]; ok && (p.token.text != "!" || p.byteAt(offset+1) == '=') {
			p.fail(offset, `expected %s, found %s; did you mean "%s"?`, expected, p.found(), ours)
		}
	}
	switch op := p.infix(inArguments); {
	case op.priority == topPriority:
		p.fail(offset, "%s cannot come twice in a statement; is a full stop missing before this one's head?", p.found())
	case op.exists():
		p.fail(offset, "%s cannot follow the operator before it without brackets", p.found())
	case p.at('(') && offset > p.previousEnd:
		p.fail(offset, `no space is allowed between a name and its "("`)
	case p.at('('):
		p.fail(offset, "only a name can take arguments; one that starts with a capital letter needs quotes")
	}
	p.fail(offset, "expected %s, found %s", expected, p.found())
}

package logic

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfInput  tokenKind = iota
	fullStop              // "." before layout
	punctuation           // one of ( ) [ ] { } , |
	nameToken             // an atom without quotes, which may be an operator
	quotedToken           // an atom in quotes, which never is
	valueToken            // a number, string or variable
)

type token struct {
	kind       tokenKind
	text       string // of punctuation or an atom
	value      Term   // of a valueToken
	start, end int
}

// A lexer splits valid UTF-8 into tokens. It reports a fault by panicking with an *Error, as do
// the stages above it; the exported functions recover that with catch.
type lexer struct {
	text        string
	locator     Locator
	token       token // the next one to be parsed
	previousEnd int

	splitsOperators bool // "=-" is two tokens
}

func (l *lexer) fail(offset int, format string, args ...any) {
	panic(l.locator.At(offset).Errorf(format, args...))
}

func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

// byteAt returns the byte at offset, or a space beyond the end.
func (l *lexer) byteAt(offset int) byte {
	if offset < len(l.text) {
		return l.text[offset]
	}
	return ' '
}

// at reports whether the next token is the given punctuation.
func (l *lexer) at(mark byte) bool { return l.token.kind == punctuation && l.token.text[0] == mark }

// atName reports whether the next token is the given atom, unquoted.
func (l *lexer) atName(name string) bool { return l.token.kind == nameToken && l.token.text == name }

func (l *lexer) advance() {
	l.previousEnd = l.token.end
	start := l.skipLayout(l.token.end)
	l.token.start = start
	if start == len(l.text) {
		l.emit(endOfInput, start)
		return
	}
	switch c := l.text[start]; {
	case digit.has(c):
		l.token.value, l.token.end = l.number(start)
		l.token.kind = valueToken
	case alphanumeric.has(c) || c >= utf8.RuneSelf:
		l.word(start)
	case c == '.' && l.skipLayout(start+1) > start+1, c == '.' && start+1 == len(l.text):
		l.emit(fullStop, start+1)
	case symbol.has(c):
		l.symbols(start)
	case c == ',', c == '(', c == ')', c == '[', c == ']', c == '{', c == '}', c == '|':
		l.emit(punctuation, start+1)
	case c == ';', c == '!':
		l.emit(nameToken, start+1)
	case c == '\'':
		l.token.text, l.token.end = l.quoted(start)
		l.token.kind = quotedToken
	case c == '"':
		text, end := l.quoted(start)
		l.token.kind, l.token.value, l.token.end = valueToken, String(text), end
	default:
		l.failCharacter(start)
	}
}

func (l *lexer) emit(kind tokenKind, end int) {
	l.token.kind, l.token.text, l.token.end = kind, l.text[l.token.start:end], end
}

// skipLayout returns the first offset from the given one that is not in white space or a comment.
func (l *lexer) skipLayout(offset int) int {
	for offset < len(l.text) {
		switch c := l.text[offset]; {
		case space.has(c):
			offset++
		case c == '%':
			length := strings.IndexAny(l.text[offset:], "\n\r")
			if length < 0 {
				return len(l.text)
			}
			offset += length
		case c == '/' && l.byteAt(offset+1) == '*':
			length := strings.Index(l.text[offset+2:], "*/")
			if length < 0 {
				l.fail(offset, "this comment is never closed with */")
			}
			offset += length + len("/**/")
		case c < utf8.RuneSelf:
			return offset
		default:
			r, size := utf8.DecodeRuneInString(l.text[offset:])
			if !isLayout(r) {
				return offset
			}
			offset += size
		}
	}
	return offset
}

func (l *lexer) word(start int) {
	end, ascii := wordEnd(l.text, start)
	l.emit(nameToken, end)
	if !ascii {
		l.token.text = string(Name(l.token.text))
	} else if lower.has(l.text[start]) {
		return
	}
	first, _ := utf8.DecodeRuneInString(l.token.text)
	if startsVariable(first) {
		l.token.kind, l.token.value = valueToken, Variable(l.token.text)
	} else if !startsName(first) {
		l.failCharacter(start)
	}
}

func (l *lexer) symbols(start int) {
	end := start + 1
	for symbol.has(l.byteAt(end)) && !strings.HasPrefix(l.text[end:], "/*") {
		end++
	}
	if l.splitsOperators {
		end = start + operatorLength(l.text[start:end])
	}
	l.emit(nameToken, end)
	if l.token.text == "." {
		l.failFullStop(start)
	}
}

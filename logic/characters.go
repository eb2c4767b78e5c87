package logic

import (
	"unicode"
	"unicode/utf8"
)

// A class says what part a byte can play in a token.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	symbol
	space

	alphanumeric = lower | upper | digit
)

var classes = func() (table [256]class) {
	for class, members := range map[class]string{
		lower:  "abcdefghijklmnopqrstuvwxyz",
		upper:  "ABCDEFGHIJKLMNOPQRSTUVWXYZ_",
		digit:  "0123456789",
		symbol: `+-*/\^<>=~:.?@#&$`,
		space:  " \t\n\r\v\f",
	} {
		for _, c := range members {
			table[c] = class
		}
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// end returns the offset at which the run of this class that starts at offset ends.
func (c class) end(text string, offset int) int {
	for offset < len(text) && c.has(text[offset]) {
		offset++
	}
	return offset
}

// wordEnd returns where the letters and digits that start at offset end, and whether all are ASCII.
func wordEnd(text string, offset int) (end int, ascii bool) {
	for ascii = true; ; ascii = false {
		offset = alphanumeric.end(text, offset)
		if offset == len(text) || text[offset] < utf8.RuneSelf {
			return offset, ascii
		}
		r, size := utf8.DecodeRuneInString(text[offset:])
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return offset, ascii
		}
		offset += size
	}
}

// startsName reports whether a word that starts with r is an atom.
func startsName(r rune) bool { return unicode.IsLetter(r) && !startsVariable(r) }

func startsVariable(r rune) bool { return r == '_' || unicode.IsUpper(r) || unicode.IsTitle(r) }

// isLayout reports whether r only separates tokens. Joined files have byte-order marks inside them.
func isLayout(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

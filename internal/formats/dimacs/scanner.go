package dimacs

import (
	"strings"
	"unicode"

	"github.com/tmsdb/tmsdb/logic"
)

// A scanner yields the words outside comments.
type scanner struct {
	text       string
	locator    logic.Locator
	word       string // empty at the end
	start      int
	startsLine bool
}

func (s *scanner) pos() logic.Position { return s.locator.At(s.start) }

func (s *scanner) advance() {
	for end := s.start + len(s.word); ; end = s.find(s.start, endsLine) {
		s.start = s.find(end, func(r rune) bool { return !unicode.IsSpace(r) })
		s.word = s.text[s.start:s.find(s.start, unicode.IsSpace)]
		s.startsLine = end == 0 || strings.ContainsFunc(s.text[end:s.start], endsLine)
		if comment := s.word == "c" || s.startsLine && strings.HasPrefix(s.word, "c"); !comment {
			return
		}
	}
}

// find returns the first offset from the given one whose character passes test, or the end.
func (s *scanner) find(offset int, test func(rune) bool) int {
	if i := strings.IndexFunc(s.text[offset:], test); i >= 0 {
		return offset + i
	}
	return len(s.text)
}

func endsLine(r rune) bool { return r == '\n' || r == '\r' }

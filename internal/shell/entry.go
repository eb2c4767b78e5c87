package shell

import (
	"regexp"
	"strings"
)

// opaque matches what may hold a full stop that ends nothing: a character code, quoted text or a comment.
var opaque = regexp.MustCompile(`\b0'(?:\\.|''|.)|'(?:` + escape + `|[^'\\\n])*'|"(?:` + escape + `|[^"\\\n])*"|%.*|/\*(?s:.*?)(?:\*/|$)`)

const escape = `\\x?[0-9A-Fa-f]+\\|\\(?s:.)`

// skeleton returns text with a letter for each piece of quoted text and for an unclosed comment, and no other comments.
func skeleton(text string) string {
	return strings.TrimSpace(opaque.ReplaceAllStringFunc(strings.TrimPrefix(text, "\uFEFF"), func(piece string) string {
		if piece[0] == '%' || piece[0] == '/' && strings.HasSuffix(piece[2:], "*/") {
			return " "
		}
		return "q"
	}))
}

// blank reports whether text has only layout and comments.
func blank(text string) bool { return skeleton(text) == "" }

// complete reports whether text is blank or ends in a full stop. If it is wrong in other ways, the reader will say so.
func complete(text string) bool {
	text = skeleton(text)
	return text == "" || strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "=..")
}

// isCommand reports whether a line is for the shell itself.
func isCommand(line string) bool {
	line = strings.TrimSpace(line)
	return line == ":help" || line == ":quit"
}

package logic

import "strings"

// SplitCall takes apart the printed text of a compound of the form f(...), without parsing or
// allocating, and appends the text of each argument to args. It declines any other text, and
// functors that need escapes.
func SplitCall(text string, args []string) (functor string, _ []string, ok bool) {
	functor, open := callStart(text)
	if open == 0 {
		return "", args, false
	}
	for start := open + 1; start < len(text); {
		end := argumentEnd(text, start)
		args = append(args, text[start:end])
		if end == len(text) || text[end] != ',' {
			return functor, args, end == len(text)-1
		}
		start = end + 1
	}
	return "", args, false
}

// callStart returns the name that text starts with and the offset of the "(" after it, or 0 if there is none.
func callStart(text string) (name string, open int) {
	switch {
	case text == "" || text[len(text)-1] != ')':
		return "", 0
	case text[0] == '\'':
		open = strings.IndexAny(text[1:], `'\`) + 2
		if open < 2 || text[open-1] != '\'' {
			return "", 0
		}
		name = text[1 : open-1]
	default:
		open, _ = wordEnd(text, 0)
		name = text[:open]
	}
	if text[open] != '(' {
		return "", 0
	}
	return name, open
}

// argumentEnd returns the offset of the comma or bracket that ends the printed argument at start.
func argumentEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		case ',':
			if depth == 0 {
				return i
			}
		case '\'', '"':
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return len(text)
}

// IsWord reports whether printed text is plainly atomic: an unquoted name of ASCII letters, or a natural number.
func IsWord(text string) bool { return alphanumeric.end(text, 0) == len(text) }

// Functor returns the functor of the compound that text is the printed form of, and "" for any other term.
func Functor(text string) string {
	if IsWord(text) {
		return ""
	}
	var few [8]string
	if functor, _, ok := SplitCall(text, few[:0]); ok {
		return functor
	}
	t, _ := ReadTerm(text)
	if c, ok := t.(*Compound); ok {
		return c.Functor
	}
	return ""
}

// AppendArgument appends t as it is printed between the brackets and commas of f(...).
func AppendArgument(b []byte, t Term) []byte { return appendTerm(b, t, argumentPriority) }

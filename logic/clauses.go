package logic

import "strings"

// A Clause is a term that a full stop ends.
type Clause struct {
	Term Term
	Pos  Position
}

// ReadClauses reads a file of terms without giving them a meaning, for importers of other dialects.
// As in ProbLog, operators need no space between them: "a:-\+b". An error is an *Error.
func ReadClauses(file string, data []byte) (clauses []Clause, err error) {
	text, err := Decode(file, data)
	if err != nil {
		return nil, err
	}
	defer catch(&err)
	r := newReader(file, text)
	r.splitsOperators = true
	for r.advance(); r.token.kind != endOfInput; r.advance() {
		pos := r.locator.At(r.token.start)
		clauses = append(clauses, Clause{r.ended(), pos})
	}
	return clauses, nil
}

// operatorLength returns the length of the infix operator in a run of symbols that is one followed
// by a prefix operator, and otherwise the length of the run.
func operatorLength(run string) int {
	for _, prefix := range []string{`\+`, "-"} {
		if infix, ok := strings.CutSuffix(run, prefix); ok && !isOperator(run) && infixOperator(infix).exists() {
			return len(infix)
		}
	}
	return len(run)
}

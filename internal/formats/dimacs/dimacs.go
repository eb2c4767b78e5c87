// Package dimacs turns a formula in DIMACS CNF into statements.
//
// Variable i gives the assumptions v(i) and not(v(i)). A clause gives the contradiction that all
// its literals are false, so the nogoods, negated, are the formula's prime implicates.
package dimacs

import (
	"strconv"

	"github.com/tmsdb/tmsdb/logic"
)

// MaxVariables is the highest variable that a file may declare or use.
const MaxVariables = 1_000_000

// Read returns the statements for one file, with warnings about it. An error is a *logic.Error.
func Read(file string, data []byte) ([]logic.Change, []*logic.Error, error) {
	text, err := logic.Decode(file, data)
	if err != nil {
		return nil, nil, err
	}
	r := reader{scanner: scanner{text: text, locator: logic.NewLocator(file, text)}}
	for _, stage := range []func() error{r.readHeader, r.readClauses, r.readTrailer, r.checkCounts} {
		if err := stage(); err != nil {
			return nil, nil, err
		}
	}
	return r.changes, r.warnings, nil
}

type reader struct {
	scanner
	header                             logic.Position
	declaredVariables, declaredClauses int
	variables                          []variable // variable i is at i-1
	clauses                            int
	changes                            []logic.Change
	warnings                           []*logic.Error
}

type variable struct{ positive, negative logic.Term }

func (r *reader) readHeader() error {
	r.advance()
	r.header = r.pos()
	var words []string
	for ; r.word != "" && len(words) <= 4 && (words == nil || !r.startsLine); r.advance() {
		words = append(words, r.word)
	}
	if len(words) > 1 && words[0] == "p" && words[1] != "cnf" {
		return r.header.Errorf(`the format %.40q is not supported, only "cnf"`, words[1])
	}
	malformed := r.header.Errorf(`expected the header "p cnf VARIABLES CLAUSES", on a line of its own`)
	if len(words) != 4 || words[0] != "p" {
		return malformed
	}
	variables, variablesErr := strconv.Atoi(words[2])
	clauses, clausesErr := strconv.Atoi(words[3])
	if variablesErr != nil || clausesErr != nil || variables < 0 || clauses < 0 {
		return malformed
	}
	r.declaredVariables, r.declaredClauses = variables, clauses
	return r.assumeUpTo(variables, r.header)
}

func (r *reader) assumeUpTo(highest int, pos logic.Position) error {
	if highest > MaxVariables {
		return pos.Errorf("variable %d is past the limit of %d", highest, MaxVariables)
	}
	for len(r.variables) < highest {
		v := &logic.Compound{Functor: "v", Args: []logic.Term{logic.Int(len(r.variables) + 1)}}
		negative := logic.Not(v)
		r.variables = append(r.variables, variable{v, negative})
		r.add(logic.Statement{Kind: logic.Assume, Head: v}, pos)
		r.add(logic.Statement{Kind: logic.Assume, Head: negative}, pos)
	}
	return nil
}

func (r *reader) add(s logic.Statement, pos logic.Position) {
	r.changes = append(r.changes, logic.Change{Statement: s.Canonical(), Pos: pos})
}

func (r *reader) atEnd() bool { return r.word == "" || r.word == "%" }

func (r *reader) readClauses() error {
	for !r.atEnd() {
		pos := r.pos()
		body, err := r.readClause()
		if err != nil {
			return err
		}
		// Read as the empty clause, a stray 0 would change the whole answer.
		if r.clauses++; len(body) == 0 && r.clauses > r.declaredClauses {
			return pos.Errorf("this 0 is an empty clause, beyond the %d that the header declares; remove it or correct the header", r.declaredClauses)
		}
		r.add(logic.Statement{Kind: logic.Justify, Head: logic.False, Body: body}, pos)
	}
	return nil
}

// readClause returns the negations of a clause's literals. The last clause need not end with 0.
func (r *reader) readClause() ([]logic.Term, error) {
	var body []logic.Term
	for ; !r.atEnd(); r.advance() {
		literal, err := strconv.ParseInt(r.word, 10, 32)
		if err != nil {
			return nil, r.pos().Errorf("expected a literal or the 0 that ends a clause, found %.40q", r.word)
		}
		if literal == 0 {
			r.advance()
			break
		}
		number := int(max(literal, -literal))
		if err := r.assumeUpTo(number, r.pos()); err != nil {
			return nil, err
		}
		if v := r.variables[number-1]; literal > 0 {
			body = append(body, v.negative)
		} else {
			body = append(body, v.positive)
		}
	}
	return body, nil
}

// readTrailer skips the "%" and "0" with which SATLIB's files end.
func (r *reader) readTrailer() error {
	if r.advance(); r.word == "0" {
		r.advance()
	}
	if r.word != "" {
		return r.pos().Errorf(`found %.40q after the "%%" that ends the formula; a comment starts with "c"`, r.word)
	}
	return nil
}

// checkCounts refuses a file that may have been cut short, and warns of one that has grown.
func (r *reader) checkCounts() error {
	const clauseCount = "the header declares %d clauses, but the file has %d"
	if r.clauses < r.declaredClauses {
		return r.header.Errorf(clauseCount+"; is it cut short, or is a 0 missing?", r.declaredClauses, r.clauses)
	}
	if r.clauses > r.declaredClauses {
		r.warnings = append(r.warnings, r.header.Errorf(clauseCount, r.declaredClauses, r.clauses))
	}
	if used := len(r.variables); used > r.declaredVariables {
		r.warnings = append(r.warnings, r.header.Errorf("the header declares %d variables, but the file uses variable %d", r.declaredVariables, used))
	}
	return nil
}

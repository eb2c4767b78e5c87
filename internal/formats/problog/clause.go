package problog

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/logic/ground"
)

// A clause is a fact, a rule or an annotated disjunction.
type clause struct {
	pos       logic.Position
	heads     []logic.Term
	weights   []logic.Term // one for each head, or nil; the ground ones are Floats
	body      []logic.Term
	variables []logic.Term           // all of them; each "_" has been given a name
	places    map[logic.Variable]int // in variables
	id        logic.Atom             // of its draws
}

// A program is the clauses of all the files.
type program struct {
	clauses     []*clause // that define predicates
	requests    []*clause // of query and evidence
	definitions map[ground.Predicate]*definition
	order       []*definition
	usesLists   bool
	occurrences map[string]int // of each probabilistic clause in a file
}

var (
	query       = ground.Predicate{Name: "query", Arity: 1}
	evidence    = ground.Predicate{Name: "evidence", Arity: 1}
	evidenceFor = ground.Predicate{Name: "evidence", Arity: 2}
)

func parse(files []File) (*program, error) {
	p := &program{definitions: map[ground.Predicate]*definition{}, occurrences: map[string]int{}}
	for _, file := range files {
		clauses, err := logic.ReadClauses(file.Name, file.Text)
		if err != nil {
			return nil, err
		}
		for _, c := range clauses {
			if err := p.add(c); err != nil {
				return nil, c.Pos.Errorf("%v", err)
			}
		}
	}
	return p, nil
}

func (p *program) add(written logic.Clause) error {
	c := &clause{pos: written.Pos}
	whole := c.nameVariables(written.Term)
	head := whole
	switch name, arity := logic.Indicator(whole); {
	case (name == ":-" || name == "?-") && arity == 1:
		if whole.String() != ":-use_module(library(lists))" {
			return fmt.Errorf("the directive %s is not supported", logic.Brief(written.Term))
		}
		p.usesLists = true
		return nil
	case (name == ":-" || name == "<-") && arity == 2:
		head, c.body = logic.Arguments(whole)[0], logic.Run(logic.Arguments(whole)[1], ",")
	}
	if err := c.setHeads(logic.Run(head, ";")); err != nil {
		return err
	}
	if c.weights != nil {
		c.id = p.identify(c.pos.File, whole)
	}
	for i, head := range c.heads {
		predicate := ground.PredicateOf(head)
		if predicate != query && predicate != evidence && predicate != evidenceFor {
			p.define(predicate, caseOf{c, i})
			continue
		}
		if c.weights != nil {
			return fmt.Errorf("%s cannot have a probability", predicate)
		}
		p.requests = append(p.requests, c)
		return nil
	}
	p.clauses = append(p.clauses, c)
	return nil
}

// nameVariables lists the variables of a clause, and returns it with a name for each "_".
func (c *clause) nameVariables(t logic.Term) logic.Term {
	if logic.Ground(t) {
		return t
	}
	c.places = map[logic.Variable]int{}
	return logic.Substitute(t, func(v logic.Variable) logic.Variable {
		if v == logic.Anonymous {
			v = logic.Variable("_" + strconv.Itoa(len(c.places)))
		} else if v[0] == '_' {
			v = "_" + v // out of the way of the names made here, and by the solver
		}
		if _, known := c.places[v]; !known {
			c.places[v], c.variables = len(c.variables), append(c.variables, v)
		}
		return v
	})
}

func (c *clause) setHeads(written []logic.Term) error {
	for _, head := range written {
		if name, arity := logic.Indicator(head); name == "::" && arity == 2 {
			c.weights, head = append(c.weights, logic.Arguments(head)[0]), logic.Arguments(head)[1]
		} else if len(written) > 1 {
			return fmt.Errorf("%s is in a disjunction, so it needs a probability", logic.Brief(head))
		}
		if _, negated := logic.Negated(head); negated {
			return fmt.Errorf("the negated head %s is not supported", logic.Brief(head))
		}
		if name, _ := logic.Indicator(head); name == "" || name == ":" || !logic.IsNode(head) || logic.Auxiliary(head) {
			return fmt.Errorf("%s cannot be the head of a clause", logic.Brief(head))
		}
		c.heads = append(c.heads, head)
	}
	for i, weight := range c.weights {
		if name, _ := logic.Indicator(weight); name == "t" || name == "?" {
			return fmt.Errorf("%s:: is not supported: there is no learning of probabilities, and there are no decisions", name)
		}
		if logic.Ground(weight) {
			p, err := probability(weight)
			if err != nil {
				return err
			}
			c.weights[i] = logic.Float(p)
		}
	}
	if !allGround(c.weights) {
		return nil
	}
	_, err := distribution(c.weights)
	return err
}

func allGround(terms []logic.Term) bool {
	return !slices.ContainsFunc(terms, func(t logic.Term) bool { return !logic.Ground(t) })
}

// identify names the draws of a clause, so that they are no other file's, and so that giving a file
// again, with more clauses or queries, does not draw twice.
func (p *program) identify(file string, whole logic.Term) logic.Atom {
	key := filepath.ToSlash(filepath.Clean(file)) + "\x00" + whole.String() + "\x00"
	p.occurrences[key]++
	sum := sha256.Sum256([]byte(key + strconv.Itoa(p.occurrences[key])))
	return logic.Atom(fmt.Sprintf("d%x", sum[:8]))
}

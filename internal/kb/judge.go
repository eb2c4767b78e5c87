package kb

import (
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// A ledger holds the facts about assumptions as they would be after a transaction.
type ledger struct {
	tms      *atms.TMS
	accounts map[string]*account
	order    []*account // so that the verdict does not depend on the order of a map
}

type account struct {
	atms.Facts
	name     string
	negation bool // it is some "not A"
	blame    int  // the last change that added a "not" of it, or took away an assumption of it
}

func (l *ledger) account(node logic.Term) *account {
	name := node.String()
	a := l.accounts[name]
	if a == nil {
		_, negation := logic.Negated(node)
		a = &account{Facts: l.tms.About(name), name: name, negation: negation}
		l.accounts[name], l.order = a, append(l.order, a)
	}
	return a
}

// judge decides on the statements that the transaction would leave.
func (t *transaction) judge() *Remark {
	if len(t.edits) == 0 {
		return nil
	}
	l := ledger{tms: t.tms, accounts: map[string]*account{}}
	standing := len(t.statements.slots)
	for _, e := range t.edits {
		if e.Retract {
			l.subtract(e)
			standing--
		}
	}
	for _, e := range t.edits {
		if e.Retract {
			continue
		}
		if refusal := l.add(e); refusal != nil {
			return refusal
		}
	}
	if standing > MaxStatements {
		return remark(t.edits[0].index, "a knowledge base can have at most %d statements, and this transaction would leave %d", MaxStatements, standing)
	}
	return l.balance(t.edits[0].index)
}

func (l *ledger) subtract(e edit) {
	for member, probability := range e.members() {
		a := l.account(member)
		a.Assumed--
		a.blame = e.index
		if probability != nil {
			a.Weighed--
		}
	}
	e.eachNegation(func(a, not logic.Term) {
		l.account(a).Negated--
		l.account(not).Negated--
	})
}

func (l *ledger) add(e edit) *Remark {
	if e.Statement.Kind != logic.Justify {
		for _, body := range e.bodies {
			if len(body) > 0 {
				return remark(e.index, "only a justification can have nodes in its body, and %s is one: %s", body[0], e.Statement)
			}
		}
	}
	for member, probability := range e.members() {
		a := l.account(member)
		a.Assumed++
		if probability == nil {
			continue
		}
		if a.Weighed > 0 && a.Probability != *probability {
			return remark(e.index, "%s would have two probabilities, %v and %v; to change it, retract the old one in the same transaction",
				a.name, a.Probability, *probability)
		}
		a.Weighed, a.Probability = a.Weighed+1, *probability
	}
	e.eachNegation(func(a, not logic.Term) {
		l.account(a).blame = e.index
		l.account(a).Negated++
		l.account(not).Negated++
	})
	return nil
}

// balance checks the accounts once all the edits are in.
func (l *ledger) balance(firstChange int) *Remark {
	assumptions := l.tms.Assumptions()
	for _, a := range l.order {
		if a.Negated > 0 && a.Assumed == 0 && !a.negation {
			return remark(a.blame, "\"not %s\" needs %s to be an assumption, and no statement would make it one", a.name, a.name)
		}
		if a.Assumption {
			assumptions--
		}
		if a.Assumed+a.Negated > 0 {
			assumptions++
		}
	}
	if assumptions > MaxAssumptions {
		return remark(firstChange, "a knowledge base can have at most %d assumptions, and this transaction would leave %d", MaxAssumptions, assumptions)
	}
	return nil
}

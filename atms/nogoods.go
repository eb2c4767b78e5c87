package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// Nogoods asks for the minimal inconsistent environments.
func (t *TMS) Nogoods() Query[Sets] {
	t.catchUp(nil)
	if t.nogoodsKnown() {
		var d labels.Diagram
		all := t.where(func(n *node) bool { return n.role == contradiction || n.role == region })
		s := t.newSettler(t.readAllowance, 1)
		if s.run(func() { s.piece(len(all), func() { d = t.space.Export(t.sumOf(all)) }) }) == nil {
			sets := t.export(d)
			return query(func(*labels.Budget) Sets { return sets })
		}
	}
	return t.aboutNogoods("nogoods", func(r route) labels.Family { return r.nogoods(true) })
}

// Implicates asks for the nogoods other than those of an assumption with its complement.
// Negated, they are the prime implicates, if every assumption has a complement.
func (t *TMS) Implicates() Query[Sets] {
	return t.aboutNogoods("implicates", func(r route) labels.Family {
		return r.base().space.Without(r.nogoods(true), r.base().complements())
	})
}

func (t *TMS) aboutNogoods(question string, answer func(route) labels.Family) Query[Sets] {
	s := t.slice(t.constraints())
	return query(func(b *labels.Budget) Sets {
		p, consistent := s.reduce(nil, forAll, b)
		if !consistent {
			return constant(labels.Always)
		}
		return t.memo.solve(p, p.fingerprint(question), b, answer).sets(p)
	})
}

// Interpretations asks for the maximal consistent environments.
func (t *TMS) Interpretations() Query[Sets] {
	return t.maximal(t.namesOf(t.where(isAssumption)), nil, false)
}

// Diagnoses asks for the minimal sets of assumptions to give up so that the rest are consistent.
func (t *TMS) Diagnoses() Query[Sets] { return t.DiagnosesAmong(t.namesOf(t.where(isAssumption)), nil) }

// DiagnosesAmong asks for the minimal sets of suspects to give up so that the other suspects are
// consistent with the environment. Both are lists of assumptions.
func (t *TMS) DiagnosesAmong(suspects, env []string) Query[Sets] {
	return t.maximal(suspects, env, true)
}

// maximal asks for the largest sets of suspects that are consistent with env, or for what each lacks.
func (t *TMS) maximal(suspects, env []string, complements bool) Query[Sets] {
	listed, err := t.environment(slices.Concat(env, suspects))
	if err != nil {
		return failed[Sets](err)
	}
	s := t.slice(append(t.constraints(), listed...))
	return query(func(b *labels.Budget) Sets {
		p, consistent := s.reduce(nil, forAll, b)
		if !consistent {
			return noSets
		}
		byName := map[string]nodeID{}
		for _, n := range p.where(isAssumption) {
			byName[p.nodes[n].name] = n
		}
		var given, open nodeSet
		for _, name := range env {
			given.add(byName[name])
		}
		for _, name := range suspects {
			if !given.has(byName[name]) {
				open.add(byName[name])
			}
		}
		question := map[bool]string{false: "interpretations", true: "diagnoses"}[complements]
		sets := t.memo.solve(p, p.fingerprint(question, given.members, open.members), b, func(r route) labels.Family {
			return r.base().maximal(r.nogoods(false), &given, &open, complements)
		}).sets(p)
		sets.largestFirst = !complements
		return sets
	})
}

// maximal needs no closed nogoods: an environment is consistent if it is part of a set that has
// no plain nogood and satisfies the disjunctions.
func (l *layout) maximal(nogoods labels.Family, given, open *nodeSet, complements bool) labels.Family {
	for _, n := range given.members {
		nogoods = l.space.Given(nogoods, l.variable(n))
	}
	disjunctions := l.overVariables()
	for _, d := range disjunctions {
		for i := range d {
			d[i] = slices.DeleteFunc(d[i], func(v labels.Var) bool { return given.has(l.order[v]) })
		}
	}
	var vars, suspects []labels.Var
	chosen := l.chosen()
	for v, n := range l.order {
		if open.has(n) {
			suspects = append(suspects, labels.Var(v))
		}
		if open.has(n) || chosen[n] && !given.has(n) {
			vars = append(vars, labels.Var(v))
		}
	}
	sets := l.space.Consistent(vars, nogoods, disjunctions...)
	if len(suspects) < len(vars) {
		sets = l.space.Project(sets, func(v labels.Var) bool { return open.has(l.order[v]) })
	}
	if sets = l.space.Maximal(sets); complements {
		return l.space.Complements(sets, suspects)
	}
	return sets
}

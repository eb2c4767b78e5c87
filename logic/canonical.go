package logic

import (
	"slices"
	"strings"
)

// Canonical returns s with its goals and alternatives in the order of their text and without
// repeats, at every level of "," and ";", and without the goal true. It keeps the names of variables.
// The reader's statements are canonical already; one that is built by hand needs this.
func (s Statement) Canonical() Statement {
	s.Body = canonicalGoals(s.Body)
	if s.Kind == OneOf && s.weight(0) != nil {
		return s.sortWeighted()
	} else if s.Alternatives != nil {
		s.Alternatives = canonicalAlternatives(s.Alternatives)
	}
	return s
}

func canonicalGoals(goals []Term) []Term {
	if !every(goals, isSimpleGoal) {
		goals = appendGoals(nil, goals)
	}
	return sortedSet(goals, Term.String)
}

func isSimpleGoal(t Term) bool {
	name, arity := Indicator(t)
	return t != truth && (arity != 2 || name != "," && name != ";")
}

// appendGoals appends goals with their conjunctions spliced in and their disjunctions made canonical.
func appendGoals(flat, goals []Term) []Term {
	for _, goal := range goals {
		if _, ok := binary(goal, ","); ok {
			flat = appendGoals(flat, appendRun(nil, goal, ","))
		} else if _, ok := binary(goal, ";"); ok {
			flat = appendDisjunction(flat, goal)
		} else if goal != truth {
			flat = append(flat, goal)
		}
	}
	return flat
}

func appendDisjunction(flat []Term, disjunction Term) []Term {
	var branches []Term
	for _, branch := range appendRun(nil, disjunction, ";") {
		if goals := canonicalGoals([]Term{branch}); len(goals) == 0 {
			branches = append(branches, truth)
		} else {
			branches = appendRun(branches, joinRun(goals, ","), ";")
		}
	}
	only := joinRun(sortedSet(branches, Term.String), ";")
	if only == truth {
		return flat
	}
	return appendRun(flat, only, ",")
}

func canonicalAlternatives(alternatives [][]Term) [][]Term {
	sorted := make([][]Term, len(alternatives))
	for i, alternative := range alternatives {
		sorted[i] = sortedSet(alternative, Term.String)
	}
	return sortedSet(sorted, func(nodes []Term) string { return string(appendAlternative(nil, nodes)) })
}

// sortWeighted keeps repeats, which are a mistake here and have to be seen.
func (s Statement) sortWeighted() Statement {
	keys := make([]string, len(s.Alternatives))
	for i, member := range s.Alternatives {
		keys[i] = member[0].String() + "\x00" + s.weight(i).String()
	}
	members, weights := make([][]Term, len(keys)), make([]Term, len(keys))
	for i, entry := range sortByText(nil, keys, func(key string) string { return key }) {
		members[i], weights[i] = s.Alternatives[entry.index], s.weight(entry.index)
	}
	s.Alternatives = members
	return s.weighed(weights)
}

type textEntry struct {
	text  string
	index int
}

// sortByText appends an entry for each item, and sorts the entries.
func sortByText[T any](entries []textEntry, items []T, text func(T) string) []textEntry {
	for i, item := range items {
		entries = append(entries, textEntry{text(item), i})
	}
	slices.SortFunc(entries, func(a, b textEntry) int { return strings.Compare(a.text, b.text) })
	return entries
}

// sortedSet returns items in the order of their text and without repeats. It leaves items unchanged.
func sortedSet[T any](items []T, text func(T) string) []T {
	if len(items) < 2 {
		return items
	}
	var few [8]textEntry
	entries := slices.CompactFunc(sortByText(few[:0], items, text), func(a, b textEntry) bool { return a.text == b.text })
	if len(entries) == len(items) && slices.IsSortedFunc(entries, func(a, b textEntry) int { return a.index - b.index }) {
		return items
	}
	set := make([]T, len(entries))
	for i, entry := range entries {
		set[i] = items[entry.index]
	}
	return set
}

package atms

import "github.com/tmsdb/tmsdb/internal/large"

// groups sorts the named nodes by a function of their names, so that a pattern need not scan them all.
type groups struct {
	by      func(name string) string // nil until GroupBy
	members map[string][]nodeID
	places  []int32 // by node: its index among its group's members
}

// GroupBy sorts nodes into groups from now on. Those whose group is "" are in none.
// Only the first call has an effect.
func (t *TMS) GroupBy(group func(name string) string) {
	if t.groups.by != nil {
		return
	}
	t.groups = groups{by: group, members: map[string][]nodeID{}}
	for _, n := range t.where(isDatum) {
		t.groups.add(n, t.nodes[n].name)
	}
}

// Group returns the nodes of a group, in a slice that is valid until the next change.
func (t *TMS) Group(group string) []Key { return t.groups.members[group] }

func (g *groups) of(name string) string {
	if g.by == nil {
		return ""
	}
	return g.by(name)
}

func (g *groups) add(n nodeID, name string) {
	if group := g.of(name); group != "" {
		members := g.members[group]
		g.places = large.Reach(g.places, n)
		g.places[n], g.members[group] = int32(len(members)), append(members, n)
	}
}

func (g *groups) remove(n nodeID, name string) {
	if group := g.of(name); group != "" {
		members := g.members[group]
		last := members[len(members)-1]
		members[g.places[n]], g.places[last] = last, g.places[n]
		if g.members[group] = members[:len(members)-1]; len(members) == 1 {
			delete(g.members, group)
		}
	}
}

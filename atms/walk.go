package atms

import "github.com/tmsdb/tmsdb/internal/large"

// A nodeSet numbers its members in the order they were added. Clearing it costs only as much as
// filling it did, so one set serves many small walks of a large network.
type nodeSet struct {
	members []nodeID
	numbers []uint32 // by node; one more than the index in members
}

// add reports whether n is new.
func (s *nodeSet) add(n nodeID) bool {
	if s.has(n) {
		return false
	}
	s.numbers = large.Reach(s.numbers, n)
	s.members = append(s.members, n)
	s.numbers[n] = uint32(len(s.members))
	return true
}

func (s *nodeSet) addAll(nodes []nodeID) {
	for _, n := range nodes {
		s.add(n)
	}
}

func (s *nodeSet) has(n nodeID) bool { return int(n) < len(s.numbers) && s.numbers[n] != 0 }

// index returns the place of a member in members.
func (s *nodeSet) index(n nodeID) nodeID { return nodeID(s.numbers[n] - 1) }

func (s *nodeSet) indexes(members []nodeID) []nodeID {
	indexes := make([]nodeID, len(members))
	for i, n := range members {
		indexes[i] = s.index(n)
	}
	return indexes
}

func (s *nodeSet) clear() {
	for _, n := range s.members {
		s.numbers[n] = 0
	}
	s.members = s.members[:0]
}

// cone returns the roots and all that is upstream of them.
func (g *network) cone(roots ...nodeID) *nodeSet {
	cone := new(nodeSet)
	cone.addAll(roots)
	for i := 0; i < len(cone.members); i++ {
		for m := range g.antecedents(cone.members[i]) {
			cone.add(m)
		}
	}
	return cone
}

// components returns the strongly connected components upstream of the roots, each after those
// that it rests on. It leaves out the nodes that are done, and uses seen as scratch. A node with
// no rules comes just before its first use, so that a variable made then is near its partners.
//
// This is Tarjan's algorithm, with a stack of its own since chains can be millions long.
func (g *network) components(roots []nodeID, done func(nodeID) bool, seen *nodeSet) [][]nodeID {
	const placed = ^uint32(0)
	type frame struct {
		n          nodeID
		rule, body int // the next antecedent to visit
	}
	room := len(roots) + len(roots)/4 + 4
	var (
		frames     []frame
		open       []nodeID                  // visited, and in no component yet
		low        = make([]uint32, 0, room) // by index in seen
		order      = make([]nodeID, 0, room)
		components = make([][]nodeID, 0, room)
	)
	seen.clear()
	enter := func(n nodeID) {
		seen.add(n)
		low = append(low, uint32(seen.index(n)))
		frames, open = append(frames, frame{n: n}), append(open, n)
	}
	emit := func(component ...nodeID) {
		order = append(order, component...)
		components = append(components, order[len(order)-len(component):len(order):len(order)])
	}
	leave := func(n nodeID) {
		first := len(open) - 1
		for open[first] != n {
			first--
		}
		for _, member := range open[first:] {
			low[seen.index(member)] = placed
			for m := range g.antecedents(member) {
				if !done(m) && seen.add(m) {
					low = append(low, placed)
					emit(m)
				}
			}
		}
		emit(open[first:]...)
		open = open[:first]
	}
	for _, root := range roots {
		if done(root) || seen.has(root) {
			continue
		}
		for enter(root); len(frames) > 0; {
			f := &frames[len(frames)-1]
			here, supports := seen.index(f.n), g.nodes[f.n].supports
			if f.rule == len(supports) {
				if low[here] == uint32(here) {
					leave(f.n)
				}
				frames = frames[:len(frames)-1]
				continue
			}
			body := g.rules[supports[f.rule]].body
			if f.body == len(body) {
				f.rule, f.body = f.rule+1, 0
				continue
			}
			switch m := body[f.body]; {
			case seen.has(m):
				low[here] = min(low[here], low[seen.index(m)])
				f.body++
			case done(m) || len(g.nodes[m].supports) == 0:
				f.body++
			default:
				enter(m)
			}
		}
	}
	return components
}

// A partition is a union-find structure over the nodes of a network.
type partition []nodeID

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = nodeID(i)
	}
	return p
}

func (p partition) find(n nodeID) nodeID {
	for p[n] != n {
		p[n] = p[p[n]]
		n = p[n]
	}
	return n
}

func (p partition) join(m, n nodeID) { p[p.find(m)] = p.find(n) }

func (p partition) joinDisjunctions(g *network) {
	for i := range g.disjunctions {
		for n := range g.disjunctions[i].members() {
			p.join(n, g.disjunctions[i].alternatives[0][0])
		}
	}
}

// around returns a test for being joined to one of the nodes.
func (p partition) around(nodes []nodeID) func(nodeID) bool {
	wanted := make([]bool, len(p))
	for _, n := range nodes {
		wanted[p.find(n)] = true
	}
	return func(n nodeID) bool { return wanted[p.find(n)] }
}

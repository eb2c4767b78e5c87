package labels

// Lacking returns the minimal sets of suspects that are false in an assignment that satisfies f.
func (s *Space) Lacking(from *Functions, f Function, suspect func(Var) bool) Family {
	d := from.Export(f)
	known := make([]Family, 2*len(d.nodes)) // by edge; one more than the family
	var visit func(edge uint32) Family
	visit = func(edge uint32) Family {
		if edge < terminals {
			return Family(edge)
		}
		if known[edge] == 0 {
			s.budget.Spend(1)
			n := d.nodes[edge>>1]
			ifFalse, ifTrue := visit(n.lo^edge&1), visit(n.hi^edge&1)
			if suspect(Var(n.level - 1)) {
				known[edge] = 1 + s.branch(n.level, ifTrue, s.Without(ifFalse, ifTrue))
			} else {
				known[edge] = 1 + s.Or(ifFalse, ifTrue)
			}
		}
		return known[edge] - 1
	}
	return visit(d.roots[0])
}

// FalseExactly returns the function that is true where the suspects that are false are one of the
// sets of d. The suspects must ascend, and include every variable of d.
func (s *Functions) FalseExactly(d Diagram, suspects []Var) Function {
	// Each node's function has been extended over so many suspects, and is kept at every length.
	extended := make([][]Function, len(d.nodes))
	first := make([]int, len(d.nodes)) // how many suspects the shortest covers
	over := func(i uint32, count int) Function {
		if Family(i) == Never {
			return False
		}
		for have := first[i] + len(extended[i]) - 1; have < count; have++ {
			s.budget.Spend(1)
			extended[i] = append(extended[i], s.branch(uint32(suspects[have])+1, False, extended[i][have-first[i]]))
		}
		return extended[i][count-first[i]]
	}
	extended[Always] = []Function{True}
	place := make(map[uint32]int, len(suspects))
	for i, v := range suspects {
		place[uint32(v)+1] = i
	}
	for i := terminals; i < len(d.nodes); i++ {
		n := d.nodes[i]
		under := place[n.level]
		first[i], extended[i] = under+1, []Function{s.branch(n.level, over(n.hi, under), over(n.lo, under))}
	}
	return over(d.root, len(suspects))
}

// FalseAtMost returns the function that is true where at most k of the variables, which must
// ascend, are false.
func (s *Functions) FalseAtMost(k int, vars []Var) Function {
	if k >= len(vars) {
		return True
	}
	within := make([]Function, k+2) // by one more than the number that may be false
	for i := range within[1:] {
		within[i+1] = True
	}
	for _, v := range vars {
		s.budget.Spend(k + 1)
		for i := k + 1; i > 0; i-- {
			within[i] = s.branch(uint32(v)+1, within[i-1], within[i])
		}
	}
	return within[k+1]
}

package workloads

import (
	"math/big"
	"strconv"
	"strings"
)

// name numbers a node: name("q", 2, 3) is q2_3.
func name(stem string, indexes ...int) string {
	var digits []string
	for _, i := range indexes {
		digits = append(digits, strconv.Itoa(i))
	}
	return stem + strings.Join(digits, "_")
}

func timesPowerOfTwo(factor int64, exponent int) *big.Int {
	return new(big.Int).Lsh(big.NewInt(factor), uint(exponent))
}

// chain has a label of one environment, as deep as the network is long.
func chain(length int, _ *random) *Network {
	n := &Network{goal: name("x", length), Count: big.NewInt(1)}
	n.justify("x0", n.assume("a0"))
	for i := 1; i <= length; i++ {
		n.justify(name("x", i), name("x", i-1), n.assume(name("a", i)))
	}
	return n
}

// parity asks for the values of the bits that make their sum odd: half of all.
func parity(bits int, _ *random) *Network {
	n := &Network{goal: name("p", bits, 1), Count: timesPowerOfTwo(1, bits-1)}
	n.justify("p0_0")
	for i := range bits {
		n.justify(contradiction, n.assume(name("b", i, 0)), n.assume(name("b", i, 1)))
		for sum := range 2 {
			for bit := range 2 {
				n.justify(name("p", i+1, sum^bit), name("p", i, sum), name("b", i, bit))
			}
		}
	}
	return n
}

// queens has an interpretation for each way to put a queen in every row with none attacked.
func queens(side int, _ *random) *Network {
	n := &Network{choices: make([][]string, side)}
	for square := range side * side {
		row, column := square/side, square%side
		n.choices[row] = append(n.choices[row], n.assume(name("q", row, column)))
		for other := square + 1; other < side*side; other++ {
			down, across := other/side-row, other%side-column
			if down == 0 || across == 0 || down == across || down == -across {
				n.justify(contradiction, name("q", row, column), name("q", row+down, column+across))
			}
		}
	}
	return n
}

// dense wires layers of nodes at random, which gives small labels with no structure to share.
func dense(layers int, r *random) *Network {
	const assumptions, contradictions, width = 30, 20, 50
	n := &Network{}
	var below []string
	for i := range assumptions {
		below = append(below, n.assume(name("a", i)))
	}
	for i := range contradictions {
		n.justify(contradiction, r.sample(below, 2+i%2)...)
	}
	for layer := range layers {
		nodes := make([]string, width)
		for i := range nodes {
			nodes[i] = name("n", layer, i)
			n.justify(nodes[i], r.sample(below, 2)...)
			n.justify(nodes[i], r.sample(below, 2)...)
		}
		below = nodes
	}
	n.goal = below[0]
	return n
}

// grid asks for the paths between opposite corners. Links go both ways, so the network is cyclic.
func grid(side int, _ *random) *Network {
	n := &Network{goal: name("at", side-1, side-1)}
	// The numbers of self-avoiding paths have no formula; these are the first.
	if paths := []int64{1, 2, 12, 184, 8512, 1262816}; side <= len(paths) {
		n.Count = big.NewInt(paths[side-1])
	}
	link := func(row, column, toRow, toColumn int) {
		if toRow < side && toColumn < side {
			from, to := name("at", row, column), name("at", toRow, toColumn)
			open := n.assume(name("l", row, column, toRow, toColumn))
			n.justify(to, from, open)
			n.justify(from, to, open)
		}
	}
	for row := range side {
		for column := range side {
			link(row, column, row, column+1)
			link(row, column, row+1, column)
		}
	}
	n.justify("at0_0")
	return n
}

// sparse is shaped like an everyday database: many beliefs, in short chains, with a few conflicts.
func sparse(beliefs int, r *random) *Network {
	n := &Network{goal: name("b", beliefs-1)}
	for i := range max(beliefs/10, 40) {
		n.assume(name("s", i))
	}
	for i := range beliefs {
		nearbySource := func() string { return n.assumptions[(i/10+r.below(30))%len(n.assumptions)] }
		if i%5 == 0 {
			n.justify(name("b", i), nearbySource())
		} else {
			n.justify(name("b", i), nearbySource(), name("b", i-1))
		}
		if i%3 == 0 {
			n.justify(name("b", i), nearbySource(), nearbySource())
		}
		if i%50 == 49 {
			n.justify(contradiction, name("b", i-7), nearbySource())
		}
	}
	return n
}

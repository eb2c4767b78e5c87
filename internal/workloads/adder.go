package workloads

import "slices"

// adder asks for the conflicts of a ripple-carry adder that adds 1 to all ones and gets the top
// bit of the sum wrong.
func adder(bits int, _ *random) *Network {
	c := circuit{Network: &Network{goal: contradiction}, wired: map[string]bool{}}
	if bits > 1 {
		c.Count = timesPowerOfTwo(3, bits-2)
	}
	for i := range bits {
		a, b, carry, sum := name("a", i), name("b", i), name("c", i), name("s", i)
		half, generated, propagated := name("z", i), name("y", i), name("x", i)
		c.xor(name("xa", i), a, b, half)
		c.andOr(name("aa", i), 0, a, b, generated)
		c.xor(name("xb", i), carry, half, sum)
		c.andOr(name("ab", i), 0, carry, half, propagated)
		c.andOr(name("or", i), 1, propagated, generated, name("c", i+1))
		c.justify(signal(a, 1))
		c.justify(signal(b, 0))
		if i < bits-1 {
			c.justify(signal(sum, 0))
		} else {
			c.justify(signal(sum, 1))
		}
	}
	c.justify(signal("c0", 1))
	c.justify(signal(name("c", bits), 1))
	return c.Network
}

// In a circuit, a gate that works lets each of its wires be inferred from the others.
type circuit struct {
	*Network
	wired map[string]bool
}

func signal(wire string, level int) string { return name(wire+"_", level) }

func (c circuit) place(gate string, wires ...string) {
	c.assume(gate)
	slices.Sort(wires)
	for _, wire := range wires {
		if !c.wired[wire] {
			c.wired[wire] = true
			c.justify(contradiction, signal(wire, 0), signal(wire, 1))
		}
	}
}

func (c circuit) xor(gate, x, y, out string) {
	c.place(gate, x, y, out)
	for p := range 2 {
		for q := range 2 {
			c.justify(signal(out, p^q), gate, signal(x, p), signal(y, q))
			c.justify(signal(x, p^q), gate, signal(out, p), signal(y, q))
			c.justify(signal(y, p^q), gate, signal(out, p), signal(x, q))
		}
	}
}

// andOr places a gate whose output takes the dominant level if either input has it: 0 for "and", 1 for "or".
func (c circuit) andOr(gate string, dominant int, x, y, out string) {
	c.place(gate, x, y, out)
	recessive := 1 - dominant
	c.justify(signal(out, recessive), gate, signal(x, recessive), signal(y, recessive))
	for _, inputs := range [][2]string{{x, y}, {y, x}} {
		input, other := inputs[0], inputs[1]
		c.justify(signal(out, dominant), gate, signal(input, dominant))
		c.justify(signal(input, recessive), gate, signal(out, recessive))
		c.justify(signal(input, dominant), gate, signal(out, dominant), signal(other, recessive))
	}
}

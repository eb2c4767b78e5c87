package workloads

import (
	"math/bits"
	"slices"
)

// A random is the Mersenne Twister MT19937, seeded and drawn from as Python's random module
// does it, so that a generator written in Python gives the same networks for the same seed.
type random struct {
	state [stateWords]uint32
	next  int
}

const stateWords = 624

func newRandom(seed uint32) *random {
	r := &random{}
	s := &r.state
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < stateWords; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	for round := range 2*stateWords - 1 {
		i := 1 + round%(stateWords-1)
		if round < stateWords {
			s[i] = (s[i] ^ spread(i)*1664525) + seed
		} else {
			s[i] = (s[i] ^ spread(i)*1566083941) - uint32(i)
		}
		s[0] = s[stateWords-1]
	}
	s[0] = 1 << 31
	return r
}

func (r *random) word() uint32 {
	s, i := &r.state, r.next
	r.next = (i + 1) % stateWords
	y := s[i]&(1<<31) | s[r.next]&(1<<31-1)
	s[i] = s[(i+397)%stateWords] ^ y>>1 ^ (y&1)*0x9908b0df
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// below draws from 0 to n-1.
func (r *random) below(n int) int {
	for {
		if drawn := int(r.word() >> (32 - bits.Len(uint(n)))); drawn < n {
			return drawn
		}
	}
}

// sample draws k different members. Python does it this way for up to 5 of more than 21.
func (r *random) sample(from []string, k int) []string {
	var drawn []string
	for len(drawn) < k {
		if member := from[r.below(len(from))]; !slices.Contains(drawn, member) {
			drawn = append(drawn, member)
		}
	}
	return drawn
}

func shuffle[T any](r *random, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := r.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

package workloads

import (
	"slices"
	"strings"
	"testing"
)

func TestRandomDrawsAsPythonDoes(t *testing.T) {
	r := newRandom(1)
	var words []uint32
	for range 2000 {
		words = append(words, r.word())
	}
	// From random.Random(1).getrandbits(32) in Python 3.11.
	got, want := []uint32{words[0], words[1], words[1999]}, []uint32{577090037, 2444712010, 1058062369}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShuffleOnlyReorders(t *testing.T) {
	for _, family := range Families() {
		lines := func(shuffle bool) []string {
			n, err := Spec{Family: family, Size: 5, Seed: 3, Shuffle: shuffle}.Build()
			if err != nil {
				t.Fatal(err)
			}
			return strings.Split(n.Script(), "\n")
		}
		plain, shuffled := lines(false), lines(true)
		if slices.Equal(plain, shuffled) {
			t.Errorf("%s: the order is the same", family)
		}
		slices.Sort(plain)
		slices.Sort(shuffled)
		if !slices.Equal(plain, shuffled) {
			t.Errorf("%s: the statements differ", family)
		}
	}
}

func TestRoundsTo(t *testing.T) {
	for _, c := range []struct {
		exact, printed float64
		want           bool
	}{
		{0.001170584, 0.00117058, true},
		{0.001170586, 0.00117058, false},
		{1.0580004e-13, 1.058e-13, true},
		{1.0580100e-13, 1.058e-13, false},
		{0, 0, true},
		{1e-30, 0, false},
	} {
		if got := RoundsTo(c.exact, c.printed); got != c.want {
			t.Errorf("RoundsTo(%v, %v) = %v", c.exact, c.printed, got)
		}
	}
}

package logic

import "math/big"

// A Term is an Atom, Int, BigInt, Float, String, Variable or *Compound. Terms are immutable.
// String prints a term as the reader would read it back, so equal text means equal terms.
type Term interface {
	String() string
	isTerm()
}

// An Atom is a name, without its quotes.
type Atom string

// An Int is an integer that fits 64 bits.
type Int int64

// A BigInt is an integer that does not fit an Int.
type BigInt struct{ Value *big.Int }

// A Float is a finite floating-point number.
type Float float64

// A String is double-quoted text.
type String string

// A Variable stands for any term. Each "_" is a variable of its own.
type Variable string

// A Compound is a functor applied to at least one argument.
type Compound struct {
	Functor string
	Args    []Term
}

func (Atom) isTerm()      {}
func (Int) isTerm()       {}
func (BigInt) isTerm()    {}
func (Float) isTerm()     {}
func (String) isTerm()    {}
func (Variable) isTerm()  {}
func (*Compound) isTerm() {}

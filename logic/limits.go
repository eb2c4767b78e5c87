package logic

// Input past one of these limits is refused.
const (
	// MaxInput is the most bytes in one file.
	MaxInput = 256 << 20
	// MaxStatement is the most bytes in one statement or query.
	MaxStatement = 16 << 20
	// MaxTerms is the most terms, at all levels, written in one statement or query.
	MaxTerms = 2_000_000
	// MaxDepth is how deeply terms may nest. The length of a list, or of a run of "," or ";", is not depth.
	MaxDepth = 10_000
	// MaxBranchDepth is how deeply ";" may nest inside "," in a body.
	MaxBranchDepth = 100
	// MaxExpansion is how many goals may be added by multiplying out the ";" of one body.
	MaxExpansion = 1_000_000
	// MaxIntegerBits is the size of the largest integer, written or computed.
	MaxIntegerBits = 8192
)

// maxEffort bounds the work on one statement's variables, in bytes printed or terms visited.
// Finding a canonical form is exponential at worst.
const maxEffort = 4 << 20

// sumTolerance is how far from 1 the probabilities of a oneof may sum.
const sumTolerance = 1e-6

// ExceedsDepth reports whether t nests more than limit deep, without itself going deeper.
func ExceedsDepth(t Term, limit int) bool {
	for {
		c, ok := t.(*Compound)
		if !ok {
			return false
		}
		if limit == 0 {
			return true
		}
		last := len(c.Args) - 1
		for _, arg := range c.Args[:last] {
			if ExceedsDepth(arg, limit-1) {
				return true
			}
		}
		t = c.Args[last]
		if _, continues := binary(t, c.Functor); !continues || last != 1 || !formsRuns(c.Functor) {
			limit--
		}
	}
}

// formsRuns reports whether a functor makes sequences, which all code here walks with loops.
func formsRuns(functor string) bool {
	return functor == cons || functor == "," || functor == ";"
}

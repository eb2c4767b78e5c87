package workloads

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strconv"
)

// DataVariable is the environment variable that names the folder of outside data.
const DataVariable = "TMSDB_DATA"

// A Problem is a file of outside data, with what is known of its answer.
type Problem struct {
	Name, Path  string
	Count       *big.Int // of minimal cut sets or prime implicates; nil if unknown
	Probability *float64 // of the top event, to six digits; nil if unknown
	Coherent    bool     // a fault tree without negation
}

// FaultTrees lists the trees that fault-trees/expected.tsv describes.
func FaultTrees(data string) ([]Problem, error) {
	dir := filepath.Join(data, "fault-trees")
	table := filepath.Join(dir, "expected.tsv")
	text, err := os.ReadFile(table)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table, err)
	}
	if len(records) < 2 || len(records[0]) < 4 {
		return nil, fmt.Errorf("%s: want a heading, then rows of name, coherent, cut sets and probability", table)
	}
	var trees []Problem
	for _, record := range records[1:] {
		tree, err := faultTree(dir, record)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", table, record[0], err)
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

func faultTree(dir string, record []string) (Problem, error) {
	const unknown = "-"
	name, coherent, count, probability := record[0], record[1], record[2], record[3]
	tree := Problem{Name: name, Path: filepath.Join(dir, name+".xml"), Coherent: coherent == "yes"}
	if count != unknown {
		tree.Count = new(big.Int)
		if err := tree.Count.UnmarshalText([]byte(count)); err != nil {
			return tree, err
		}
	}
	if probability == unknown {
		return tree, nil
	}
	p, err := strconv.ParseFloat(probability, 64)
	tree.Probability = &p
	return tree, err
}

// CNFs lists the prime-implicate problems, from Forbus and de Kleer's Building Problem Solvers.
func CNFs(data string) []Problem {
	cnf := func(name string, implicates int64) Problem {
		return Problem{Name: name, Path: filepath.Join(data, "cnf", name+".cnf"), Count: big.NewInt(implicates)}
	}
	return []Problem{
		cnf("two-pipes", 638), cnf("regulator", 2814), cnf("four-pipes", 6208),
		cnf("kean-adder", 8400), cnf("m5k6", 46686),
	}
}

// RoundsTo reports whether exact is printed when rounded to six significant digits, which is how
// SCRAM and the published tables give probabilities. A tie may go either way.
func RoundsTo(exact, printed float64) bool {
	lastDigit := math.Pow(10, math.Floor(math.Log10(printed))-5)
	return math.Abs(exact-printed) <= 0.500001*lastDigit
}

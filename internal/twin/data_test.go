package twin_test

import (
	"os"
	"testing"

	"github.com/tmsdb/tmsdb/internal/workloads"
)

func dataFolder(t *testing.T) string {
	t.Helper()
	data := os.Getenv(workloads.DataVariable)
	if data == "" {
		t.Skipf("$%s does not name the folder of outside data", workloads.DataVariable)
	}
	return data
}

func TestFaultTrees(t *testing.T) {
	trees, err := workloads.FaultTrees(dataFolder(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, tree := range trees {
		var queries []string // the default ones
		switch {
		case tree.Name == "das9601":
			queries = []string{"probability(r1)"} // the number of its prime implicants is not published
		case tree.Count == nil:
			continue
		}
		t.Run(tree.Name, func(t *testing.T) {
			t.Parallel()
			answers := solve(t, file(t, tree.Path), 0, queries...).Answers
			if count := answers[0].Rows[0].Count; tree.Count != nil && count.Cmp(tree.Count) != 0 {
				t.Errorf("got %v cut sets, want %v", count, tree.Count)
			}
			if p := *answers[len(answers)-1].Rows[0].Probability; !workloads.RoundsTo(p, *tree.Probability) {
				t.Errorf("got probability %v, want %v", p, *tree.Probability)
			}
		})
	}
}

func TestPrimeImplicates(t *testing.T) {
	for _, cnf := range workloads.CNFs(dataFolder(t)) {
		t.Run(cnf.Name, func(t *testing.T) {
			t.Parallel()
			if count := solve(t, file(t, cnf.Path), 0).Answers[0].Rows[0].Count; count.Cmp(cnf.Count) != 0 {
				t.Errorf("got %v, want %v", count, cnf.Count)
			}
		})
	}
}

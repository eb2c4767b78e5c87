package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tmsdb/tmsdb/internal/workloads"
)

// A benchmark is one file for tmsctl, and the peers that answer the same question.
type benchmark struct {
	name      string
	file      string
	known     solution
	peers     []program // the fastest is the one to beat
	referee   *program  // untimed: supplies what the peers are stopped short of
	target    target
	faultTree bool
}

// A target is a least speed-up over the peer or, for a case with no peer, a longest time.
type target struct {
	speedUp float64
	within  time.Duration
}

var faultTreeTarget = target{speedUp: 2}

type standardCase struct {
	name   string
	target target
}

var standardCases = []standardCase{
	{"parity:16", target{speedUp: 20}},
	{"adder:8", target{speedUp: 20}},
	{"grid:5", target{speedUp: 20}},
	{"sparse:100000", target{speedUp: 5}},
	{"queens:11", target{speedUp: 3}},
	{"dense:4", target{speedUp: 0.5}},
	{"parity:200", target{within: time.Second}},
	{"adder:32", target{within: time.Second}},
}

// selectBenchmarks prepares the cases that the options ask for, writing generated files to dir.
func selectBenchmarks(o options, dir string) ([]benchmark, error) {
	var selected []benchmark
	names := o.cases
	if len(names) == 0 {
		for _, c := range standardCases {
			names = append(names, c.name)
		}
	}
	for _, name := range names {
		if o.filter.MatchString(name) {
			b, err := generated(name, o, dir)
			if err != nil {
				return nil, err
			}
			selected = append(selected, b)
		}
	}
	if len(o.cases) == 0 && o.data != "" {
		outside, err := outsideData(o.data)
		if err != nil {
			return nil, err
		}
		selected = append(selected, slices.DeleteFunc(outside, func(b benchmark) bool { return !o.filter.MatchString(b.name) })...)
	}
	if len(selected) == 0 {
		return nil, fmt.Errorf("no case matches %q", o.filter)
	}
	return selected, nil
}

func generate(name string, o options) (*workloads.Network, error) {
	family, digits, _ := strings.Cut(name, ":")
	size, err := strconv.Atoi(digits)
	if err != nil {
		return nil, fmt.Errorf("%q is not FAMILY:SIZE, such as parity:16; flags go before the cases", name)
	}
	return workloads.Spec{Family: family, Size: size, Seed: o.seed, Shuffle: o.shuffle}.Build()
}

func generated(name string, o options, dir string) (benchmark, error) {
	network, err := generate(name, o)
	if err != nil {
		return benchmark{}, err
	}
	stem := filepath.Join(dir, strings.ReplaceAll(name, ":", "-"))
	b := benchmark{name: name, file: stem + ".tms", known: solution{count: network.Count}}
	if i := slices.IndexFunc(standardCases, func(c standardCase) bool { return c.name == name }); i >= 0 {
		b.target = standardCases[i].target
	}
	if b.target.within == 0 {
		b.peers = []program{clingo(stem+".lp", network.ClingoFlags())}
	}
	return b, errors.Join(
		os.WriteFile(b.file, []byte(network.Script()), 0o600),
		os.WriteFile(stem+".lp", []byte(network.Clingo()), 0o600),
	)
}

// outsideData lists the CNF files, then the coherent fault trees whose answers are known.
func outsideData(data string) ([]benchmark, error) {
	var list []benchmark
	for _, cnf := range workloads.CNFs(data) {
		list = append(list, benchmark{name: "cnf:" + cnf.Name, file: cnf.Path, known: solution{count: cnf.Count}})
	}
	trees, err := workloads.FaultTrees(data)
	for _, tree := range trees {
		if tree.Coherent && tree.Count != nil {
			list = append(list, benchmark{
				name:      "tree:" + tree.Name,
				file:      tree.Path,
				known:     solution{tree.Count, tree.Probability},
				peers:     []program{scramProducts(tree.Path, "--bdd"), scramProducts(tree.Path, "--zbdd")},
				referee:   new(scramProbability(tree.Path)),
				faultTree: true,
			})
		}
	}
	return list, err
}

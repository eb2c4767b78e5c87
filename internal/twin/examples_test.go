package twin_test

import (
	"path/filepath"
	"testing"

	"github.com/tmsdb/tmsdb/answer"
)

var exampleAnswers = map[string][]string{
	"diagnosis.tms": {
		"lit(left) {ok(battery) ok(fuse) ok(left_bulb)}; lit(right) {ok(battery) ok(fuse) ok(right_bulb)}",
		"lit(left) by justification",
		"{ok(battery) ok(fuse) ok(left_bulb)} {ok(battery) ok(fuse) ok(right_bulb)}",
		"{ok(battery)} {ok(fuse)} {ok(left_bulb) ok(right_bulb)}",
		"not(ok(fuse)) 0.638488", // 0.05 / (1 - 0.98 * 0.95 * 0.99)
		"{ok(fuse)} {ok(left_bulb) ok(right_bulb)}",
		"not(ok(fuse)) 0.840336", // 0.05 / (1 - 0.95 * 0.99)
		"{ok(left_bulb)}",
	},
	"configurator.tms": {
		"drive(chain); frame(road); gears(derailleur)",
		"battery_lamp; drive(chain); frame(road); gears(derailleur)",
		"has_rack {child_seat} {drive(belt)} {dynamo} {frame(cargo)} {frame(city)} {gears(hub)}",
		"has_rack by cases",
		"low_maintenance inconsistent",
	},
	"cooling.xml": {
		"no_cooling {pump} {chiller_a chiller_b} {chiller_a chiller_c} {chiller_b chiller_c} {generator grid}",
		"no_cooling 0.0161163", // as SCRAM gives
	},
	"picnic.cnf": {
		"{not(v(1)) not(v(4))} {not(v(1)) v(3)} {not(v(2)) not(v(4))} {not(v(2)) v(3)} {not(v(3)) not(v(4))} {not(v(3)) v(1) v(2)}",
	},
}

func TestExamples(t *testing.T) {
	paths, err := filepath.Glob("../../examples/*.*")
	if err != nil || len(paths) != len(exampleAnswers) {
		t.Fatalf("the examples are %v (%v), but %d have answers here", paths, err, len(exampleAnswers))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			result := solve(t, file(t, path), answer.All)
			wantAnswers(t, result, exampleAnswers[filepath.Base(path)]...)
			if len(result.Warnings) > 0 {
				t.Errorf("it warns: %q", result.Warnings)
			}
		})
	}
}

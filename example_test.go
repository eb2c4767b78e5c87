package tmsdb_test

import (
	"context"
	"log"
	"os"

	"github.com/tmsdb/tmsdb"
)

func Example() {
	dir, err := os.MkdirTemp("", "tmsdb")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	db, err := tmsdb.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	result, err := db.Run(context.Background(), "plant", `
		assume ok(pump), ok(valve).
		flow :- ok(pump), ok(valve).
		?- label(flow).`)
	if err != nil {
		log.Fatal(err)
	}
	if err := result.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ?- label(flow).
	// flow holds in 1 minimal environment:
	//   {ok(pump), ok(valve)}
}

package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"os"

	"github.com/tmsdb/tmsdb"
	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/internal/server"
	"github.com/tmsdb/tmsdb/watch"
)

func Example() {
	address, stop := startServer() // or the address of a tmsd
	defer stop()
	servers, err := client.ParseServers(address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, c := context.Background(), client.New(servers, "token")
	defer c.Close()

	source := client.Compound("source", client.Atom("Bob's blog). false. %")) // a user's string is only data
	rain := client.Atom("rain")
	result, err := c.Exec(ctx, "beliefs",
		client.Assume(source).Probability(0.7),
		client.Conclude(rain).If(source),
		client.Query("probability", rain))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*result.Answers[0].Rows[0].Probability)

	_, err = c.Do(ctx, client.Request{
		KB: "beliefs", Steps: []client.Step{client.Contradiction(source)}, Guard: client.Guard{IfRevision: &result.Revision},
	})
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range c.Watch(ctx, watch.Request{KB: "beliefs", Pattern: rain, Since: &result.Revision}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Revision, event.Labels[0].Node, event.Labels[0].Count, event.Nogoods.Added.Sets)
		break
	}
	// Output:
	// 0.7
	// 2 rain 0 [[source('Bob\'s blog). false. %')]]
}

func startServer() (address string, stop func()) {
	dir, err := os.MkdirTemp("", "tmsdb")
	if err != nil {
		log.Fatal(err)
	}
	db, err := tmsdb.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	s := httptest.NewServer(server.New(db, server.Config{Token: "token", MaxBody: 1 << 20, Memory: 1 << 30, Logger: slog.Default()}))
	return s.URL, func() {
		s.Close()
		db.Close()
		os.RemoveAll(dir)
	}
}

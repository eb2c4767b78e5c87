package server

import (
	"bufio"
	"strings"
	"testing"
)

func TestTypedStepsGetTypedAnswers(t *testing.T) {
	_, s := serve(t, testConfig)
	got := send(t, s, "POST", runPath+"?terms=typed", `{"steps": [
		{"assume": {"ok": ["Pump 1", 3.0, 99999999999999999999]}}, {"query": {"label": [{"var": "X"}]}}]}`, "Content-Type", jsonType)
	const node = `{"ok":["Pump 1",3.0,99999999999999999999]}`
	want := `{"answers":[{"query":{"label":[{"var":"X"}]},"rows":[{"count":"1","node":` + node + `,"sets":[[` + node + `]]}]}],"revision":1,"warnings":[]}`
	if got.body != want+"\n" {
		t.Errorf("got %s", got.body)
	}
	if got := send(t, s, "POST", runPath+"?format=mermaid", "a. ?- why(a)."); !strings.Contains(got.body, "flowchart") {
		t.Errorf("got %s", got.body)
	}
}

func TestWatchIsAnEventStreamThatEndsWithTheServer(t *testing.T) {
	stopping, config := make(chan struct{}), testConfig
	config.Stopping = stopping
	_, s := serve(t, config)
	send(t, s, "POST", runPath, "assume a. x :- a. ?- nogoods. false :- x.")
	response, err := request(t.Context(), s, "GET", "/v1/kbs/k/watch?pattern=x&since=0", nil, "Last-Event-ID", "1")
	check(t, err)
	defer response.Body.Close()
	var got string
	for lines := bufio.NewScanner(response.Body); lines.Scan(); got += lines.Text() + "\n" {
		if lines.Text() == "id: 2" {
			close(stopping)
		}
	}
	const want = `id: 1
event: progress
data: {"kind":"progress","revision":1}

id: 2
event: change
data: {"kind":"change","revision":2,"labels":[{"node":"x","count":"0","sets":[]}],"nogoods":{"added":{"count":"1","sets":[["a"]]},"removed":{"count":"0","sets":[]}}}

event: error
data: {"title":"Service Unavailable","status":503,"detail":"the watch ended, complete up to revision 2: the server is stopping"`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

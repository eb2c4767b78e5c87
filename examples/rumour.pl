% A ProbLog program. Dee has heard a rumour: who else has, and did Ann start it?
%
%   go run ./cmd/tmsctl solve examples/rumour.pl

talks_to(ann, bob).
talks_to(bob, cy).
talks_to(cy, bob).
talks_to(bob, dee).
talks_to(cy, dee).

% At most one person made it up.
0.5::started(ann); 0.2::started(cy).

% Each conversation is a separate chance to pass it on.
heard(X) :- started(X).
0.6::heard(Y) :- talks_to(X, Y), heard(X).

evidence(heard(dee), true).

query(heard(bob)).
query(started(ann)).

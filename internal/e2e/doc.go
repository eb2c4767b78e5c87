// Package e2e tests the built programs as people run them: real processes, files and sockets.
package e2e

// Package neighbours tries Snowkey's ID types in the libraries that teams use
// beside it. Each row of docs/libraries.md has a test here. It is a module of
// its own, so that those libraries stay out of Snowkey's go.mod.
//
// The folders of testdata that have tests of their own need generated code.
// TestGeneratedCode generates it, runs those tests and removes it. To keep it:
//
//	go generate ./testdata/entkeys && go test ./testdata/entkeys
package neighbours

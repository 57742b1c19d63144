// Package bench measures Snowkey beside other libraries. It is a module of its
// own, so that they stay out of Snowkey's go.mod.
//
// Each benchmark is one part of docs/performance.md, and `make bench` runs them
// with -publish, which rewrites results.json, the page's tables and its chart.
// To profile a part and change no file:
//
//	go test -run '^$' -bench ORM -benchtime 1x -cpuprofile cpu.prof
//
// The tests run every part at a tiny size, and judge no time.
package bench

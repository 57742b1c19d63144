// Command api holds the public packages to their baseline, a text file with a
// line for each exported feature, in the manner of Go's own api/*.txt.
//
// Additions fail the check too, because a name is protected only once it is
// recorded. Recording refuses an incompatible change: to make one, delete its
// lines from the baseline, where a reviewer sees them go.
package main

import (
	"flag"
	"log"
)

const baselinePath = ".ci/api.txt"

func main() {
	log.SetFlags(0)
	recording := flag.Bool("record", false, "add new features to the baseline")
	flag.Parse()

	features, err := moduleFeatures(".")
	if err != nil {
		log.Fatal(err)
	}
	act := check
	if *recording {
		act = record
	}
	if err := act(baselinePath, features); err != nil {
		log.Fatal(err)
	}
	log.Print("The public API matches its baseline.")
}

//go:build ignore

package main

import (
	"log"

	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
)

func main() {
	err := entc.Generate("./schema", &gen.Config{
		Target:   "generated/ent",
		Package:  "github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent",
		Features: []gen.Feature{gen.FeatureUpsert},
	})
	if err != nil {
		log.Fatal(err)
	}
}

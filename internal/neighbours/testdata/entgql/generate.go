//go:build ignore

package main

import (
	"log"

	"entgo.io/contrib/entgql"
	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen/config"
)

const here = "github.com/snowkey-go/snowkey/internal/neighbours/testdata/entgql/"

func main() {
	for name, idType := range map[string]string{"decimal": "sqltype.ID", "sealed": "opaque.ID"} {
		if err := generate(name, "github.com/snowkey-go/snowkey/"+idType); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

// generate writes the ent client and the GraphQL server for the schema in the named folder.
func generate(name, idType string) error {
	target := "generated/" + name
	extension, err := entgql.NewExtension(
		entgql.WithSchemaGenerator(),
		entgql.WithSchemaPath(target+"/ent.graphql"),
		entgql.WithWhereInputs(true),
	)
	if err != nil {
		return err
	}
	err = entc.Generate("./"+name, &gen.Config{Target: target, Package: here + target}, entc.Extensions(extension))
	if err != nil {
		return err
	}

	server := config.DefaultConfig()
	server.SchemaFilename = config.StringList{target + "/ent.graphql"}
	server.Exec.Filename = target + "/graph/graph.go"
	server.Model = config.PackageConfig{}
	server.AutoBind = []string{here + target}
	server.Models = config.TypeMap{"ID": {Model: config.StringList{idType}}}
	server.SkipModTidy = true
	server.SkipValidation = true // the tests compile the code
	if err := config.CompleteConfig(server); err != nil {
		return err
	}
	return api.Generate(server)
}

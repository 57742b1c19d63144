package entgql

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/client"
	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/transport"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
)

func TestMain(m *testing.M) { Main(m) }

// testQueries asks about two users: a boss, and a worker whose key is greater.
// It returns the boss's cursor.
func testQueries(t *testing.T, schema graphql.ExecutableSchema, boss, worker string) string {
	server := handler.New(schema)
	server.AddTransport(transport.POST{})
	ask := func(query, want string) {
		t.Helper()
		var answer map[string]any
		Check(t, client.New(server).Post(query, &answer))
		Equal(t, query, string(Must(json.Marshal(answer))), want)
	}
	onlyWorker := fmt.Sprintf(`{"users":{"edges":[{"node":{"id":%q}}]}}`, worker)

	ask(fmt.Sprintf(`{ node(id: %q) { ... on User { bossID boss { id } } } }`, worker),
		fmt.Sprintf(`{"node":{"boss":{"id":%[1]q},"bossID":%[1]q}}`, boss))
	ask(fmt.Sprintf(`{ nodes(ids: [%q, %q]) { id } }`, worker, boss),
		fmt.Sprintf(`{"nodes":[{"id":%q},{"id":%q}]}`, worker, boss))
	ask(fmt.Sprintf(`{ users(where: {bossID: %q}) { edges { node { id } } } }`, boss), onlyWorker)

	var page struct {
		Users struct{ Edges []struct{ Cursor string } }
	}
	Check(t, client.New(server).Post(`{ users(first: 1) { edges { cursor } } }`, &page))
	cursor := page.Users.Edges[0].Cursor
	ask(fmt.Sprintf(`{ users(after: %q) { edges { node { id } } } }`, cursor), onlyWorker)
	return cursor
}

// legacyFields lists the fields and filters that publish legacy_uuid.
func legacyFields(schema graphql.ExecutableSchema) (names []string) {
	for _, definition := range schema.Schema().Types {
		for _, field := range definition.Fields {
			if strings.Contains(field.Name, "legacy") {
				names = append(names, definition.Name+"."+field.Name)
			}
		}
	}
	return names
}

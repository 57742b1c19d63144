package gqlgen

import (
	"context"
	"maps"
	"testing"

	"github.com/99designs/gqlgen/client"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/transport"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/gqlgen/generated"
)

func TestMain(m *testing.M) { Main(m) }

type resolver struct{}

func (r resolver) Query() generated.QueryResolver { return r }

func (resolver) Echo(_ context.Context, in generated.In) (*generated.Out, error) {
	return new(generated.Out(in)), nil
}

type object = map[string]any

func echo(in object) (object, error) {
	server := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: resolver{}}))
	server.AddTransport(transport.POST{})
	const query = `query($in: In!) { echo(in: $in) { old plain pointer list nullable order decimal user } }`
	var answer struct{ Echo object }
	err := client.New(server).Post(query, &answer, client.Var("in", in))
	return answer.Echo, err
}

// inputWith returns a good input, but for the changes.
func inputWith(changes object) object {
	in := object{
		"old": Sealed, "plain": Sealed, "pointer": Sealed, "list": []any{Sealed}, "nullable": Sealed,
		"order": Sealed, "decimal": Decimal, "user": Decimal,
	}
	maps.Copy(in, changes)
	return in
}

func TestIDsComeBackAsTheyWent(t *testing.T) {
	for _, in := range []object{inputWith(nil), inputWith(object{"pointer": nil, "nullable": nil})} {
		Equal(t, "answer", Must(echo(in)), in)
	}
}

func TestOpaqueTakesOnlyItsOwnUUIDs(t *testing.T) {
	for _, field := range []string{"plain", "pointer", "list", "nullable", "order"} {
		for _, bad := range []any{Decimal, Number.Int64(), OldUUID} {
			_, err := echo(inputWith(object{field: bad}))
			ErrorSays(t, err, "opaque: invalid ID")
		}
	}
}

// gqlgen writes uuid.Nil as null, which is an error in a field that is required.
func TestZeroIsTheNilUUID(t *testing.T) {
	const nilUUID = "00000000-0000-0000-0000-000000000000"
	Equal[any](t, "zero opaque.ID", Must(echo(inputWith(object{"plain": nilUUID})))["plain"], nilUUID)
	_, err := echo(inputWith(object{"old": nilUUID}))
	ErrorSays(t, err, "null")
}

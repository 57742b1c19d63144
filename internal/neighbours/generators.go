//go:build generators

package neighbours

// Only the programs in testdata use these, and `go mod tidy` does not look there.
import (
	_ "entgo.io/contrib/entgql"
	_ "entgo.io/contrib/entoas"
	_ "entgo.io/contrib/entproto"
	_ "github.com/99designs/gqlgen/api"
	_ "github.com/99designs/gqlgen/client"
	_ "github.com/99designs/gqlgen/graphql/handler"
	_ "github.com/hashicorp/go-multierror"
	_ "github.com/jhump/protoreflect/desc/protoparse"
	_ "google.golang.org/grpc"
)

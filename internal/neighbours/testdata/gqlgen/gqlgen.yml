schema: schema.graphql
exec:
  filename: generated/graph.go
model:
  filename: generated/models.go
skip_mod_tidy: true
skip_validation: true # the tests compile the code
models:
  UUID: {model: github.com/99designs/gqlgen/graphql.UUID}
  ID: {model: github.com/snowkey-go/snowkey/opaque.ID}
  NullID: {model: github.com/snowkey-go/snowkey/opaque.NullID}
  OrderID: {model: github.com/snowkey-go/snowkey/internal/neighbours/testdata/gqlgen/keys.OrderID}
  Decimal: {model: github.com/snowkey-go/snowkey/sqltype.ID}
  UserID: {model: github.com/snowkey-go/snowkey/internal/neighbours/testdata/gqlgen/keys.UserID}

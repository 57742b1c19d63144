// Package schema annotates each kind of key for entoas and entproto.
package schema

import (
	"entgo.io/contrib/entoas"
	"entgo.io/contrib/entproto"
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/mixin"
	"github.com/ogen-go/ogen"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
)

var (
	asInt64 = entproto.Type(descriptorpb.FieldDescriptorProto_TYPE_INT64)
	asBytes = entproto.Type(descriptorpb.FieldDescriptorProto_TYPE_BYTES)

	asString = entoas.Schema(ogen.String())
	asUUID   = entoas.Schema(ogen.UUID())

	hiddenLegacyUUID = mixin.AnnotateFields(entmixin.LegacyUUID{}, entoas.Skip(true), entproto.Skip())
)

// served gives an entity a message and a gRPC service.
type served struct{ ent.Schema }

func (served) Annotations() []schema.Annotation {
	return []schema.Annotation{entproto.Message(), entproto.Service(entproto.Methods(entproto.MethodGet))}
}

// Tag has a sqltype.ID, and no service: the code for one would not compile.
type Tag struct{ ent.Schema }

func (Tag) Mixin() []ent.Mixin {
	return []ent.Mixin{mixin.AnnotateFields(entmixin.Mixin{}, asString, entproto.Field(1, asInt64)), hiddenLegacyUUID}
}

func (Tag) Annotations() []schema.Annotation { return []schema.Annotation{entproto.Message()} }

// User has a key that embeds sqltype.ID.
type User struct{ served }

func (User) Mixin() []ent.Mixin {
	key := entmixin.Mixin{GoType: fixture.UserID{}}
	return []ent.Mixin{mixin.AnnotateFields(key, asString, entproto.Field(1, asInt64)), hiddenLegacyUUID}
}

// Order has an opaque.ID.
type Order struct{ served }

func (Order) Mixin() []ent.Mixin {
	key := entmixin.Mixin{GoType: opaque.ID{}}
	return []ent.Mixin{mixin.AnnotateFields(key, asUUID, entproto.Field(1, asBytes)), hiddenLegacyUUID}
}

func (Order) Fields() []ent.Field {
	return []ent.Field{entmixin.FieldOf("user_id", fixture.UserID{}).Annotations(asString, entproto.Field(2, asInt64))}
}

func (Order) Edges() []ent.Edge {
	return []ent.Edge{edge.To("user", User.Type).Field("user_id").Unique().Required().Annotations(entproto.Skip())}
}

package expr

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// IDsOf gives the IDs for a value of an array column. It adds the pairs that the map lacks.
func IDsOf(c *model.Column, uuids string) string {
	return fmt.Sprintf("snowkey.ids_of(%s::text[], %t)", uuids, c.Blank)
}

// UUIDsOf gives an array column's value for an array of IDs. It adds the pairs that the map lacks.
func UUIDsOf(c *model.Column, ids string) string {
	blank := "NULL"
	if c.Blank {
		blank = sqltext.Literal(Blank(c.Element()))
	}
	texts := fmt.Sprintf("snowkey.uuids_of(%s, %s)", ids, blank)
	if c.Kind == model.UUIDArrayKind {
		return texts + "::uuid[]"
	}
	return texts
}

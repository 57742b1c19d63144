// Package expr writes the SQL expressions on UUIDs and IDs that the steps and the triggers share.
package expr

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// ZeroUUID is what Go's UUID types write for a reference that is not set.
const ZeroUUID = "00000000-0000-0000-0000-000000000000"

// Blank returns what the old application sees where the new one has written 0.
func Blank(c *model.Column) string {
	if c.Kind == model.TextKind {
		return ""
	}
	return ZeroUUID
}

// IsBlank returns the test for a value that stands for no reference.
func IsBlank(c *model.Column, value string) string {
	if c.Kind == model.TextKind {
		return fmt.Sprintf("%s IN ('', '%s')", value, ZeroUUID)
	}
	return fmt.Sprintf("%s = '%s'", value, ZeroUUID)
}

// AsUUID casts a column's value, giving NULL for the empty string.
func AsUUID(c *model.Column, value string) string {
	if c.Kind == model.TextKind {
		return "nullif(" + value + ", '')::uuid"
	}
	if c.Domain {
		return value + "::uuid"
	}
	return value
}

// Spelling gives a text key's value if that differs from its UUID's usual text, as upper case does,
// and otherwise NULL.
func Spelling(c *model.Column, value string) string {
	if c.Kind == model.TextKind {
		return fmt.Sprintf(`nullif(%[1]s::text COLLATE "C", %[1]s::uuid::text)`, value)
	}
	return `NULL::text COLLATE "C"`
}

// Columns returns a column's UUID and bigint forms in a row, while its table has the given shape.
func Columns(row string, t *model.Table, column string, shape model.Shape) (uuid, bigint string) {
	uuid, bigint = t.Names(column, shape)
	return row + "." + sqltext.Ident(uuid), row + "." + sqltext.Ident(bigint)
}

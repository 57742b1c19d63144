package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Session is what the connected role may do in the database.
type Session struct {
	PID int
	// Version is the server's major version.
	Version          int
	MayCreateSchemas bool
	// MayUseSnowkey is set if the role can create in the schema snowkey, or that does not exist.
	MayUseSnowkey bool
	// HasLeases and MayReadLeases are about the table snowkey.lease_namespaces.
	HasLeases     bool
	MayReadLeases bool
}

// ReadSession reads the Session.
func ReadSession(ctx context.Context, tx pgx.Tx) (*Session, error) {
	rows, err := read[Session](ctx, tx, "session", nil)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

// SchemaUsers returns each schema with the grants of USAGE on it.
func SchemaUsers(ctx context.Context, tx pgx.Tx) (map[string][]model.Grant, error) {
	type schemaRow struct {
		Name  string
		Users []string
	}
	rows, err := read[schemaRow](ctx, tx, "schemas", nil)
	users := map[string][]model.Grant{}
	for _, row := range rows {
		var grants []model.Grant
		for _, role := range row.Users {
			grants = append(grants, model.Grant{Role: role, Privilege: "USAGE"})
		}
		users[row.Name] = grants
	}
	return users, err
}

// RelationNames lists the names that tables, views, indexes and the like have taken.
func RelationNames(ctx context.Context, tx pgx.Tx) ([]model.Name, error) {
	rows, err := read[struct{ model.Name }](ctx, tx, "relation_names", nil)
	var names []model.Name
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names, err
}

// BeyondRights lists those of the named relations and statistics that this role could not drop and
// make again for their owners.
func BeyondRights(ctx context.Context, tx pgx.Tx, names []model.Name) ([]string, error) {
	return readTexts(ctx, tx, "owners", byName(names))
}

// Published is a table in a publication.
type Published struct {
	model.Name
	Publication  string
	Updates      bool
	ListsColumns bool
}

// Publications reads the tables of every publication.
func Publications(ctx context.Context, tx pgx.Tx) ([]*Published, error) {
	return read[Published](ctx, tx, "publications", nil)
}

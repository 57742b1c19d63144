package survey

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var (
	databaseRights = kind{"database_rights", "Run GRANT CREATE ON DATABASE for the role."}
	snowkeyRights  = kind{"snowkey_rights", "Run GRANT USAGE, CREATE ON SCHEMA snowkey for this role."}
	dependentOwner = kind{
		"dependent_owner", "Connect as its owner or a member of that role, and grant both CREATE on its schema.",
	}
)

// checkRights makes sure that the role may do all that a migration does outside the migrating tables.
func (s *survey) checkRights(ctx context.Context) error {
	if !s.session.MayCreateSchemas {
		s.block(databaseRights, "the database", "does not let this role create schemas, which the map and the views need")
	}
	if !s.session.MayUseSnowkey {
		s.block(snowkeyRights, "schema snowkey", "belongs to another role, probably the one that leases nodes")
	}
	var madeAgain []model.Name
	for _, v := range s.Plan.Views {
		madeAgain = append(madeAgain, v.On)
	}
	for _, p := range s.Plan.Policies {
		madeAgain = append(madeAgain, p.On)
	}
	for _, x := range s.Plan.Statistics {
		madeAgain = append(madeAgain, model.Name{Schema: x.Schema, Rel: x.Name})
	}
	beyond, err := catalog.BeyondRights(ctx, s.tx, madeAgain)
	for _, name := range beyond {
		s.block(dependentOwner, name, "depends on a migrating column, and this role cannot make it again")
	}
	return err
}

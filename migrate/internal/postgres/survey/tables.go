package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var (
	partitionedTable = kind{
		"partitioned_table",
		"Leave those keys as UUIDs; or drop any foreign key, pass --keep for the column, and join through legacy_uuid.",
	}
	extensionTable = kind{"extension_table", "Leave those keys as UUIDs, and join through legacy_uuid."}
	typedTable     = kind{"typed_table", "Run ALTER TABLE ... NOT OF, or leave it out."}
	tableOwner     = kind{"table_owner", "Connect as that role or a member of it, or leave the table out."}
	forcedSecurity = kind{
		"forced_row_security",
		"Run ALTER TABLE ... NO FORCE ROW LEVEL SECURITY until the migration is over, or connect as a role with BYPASSRLS.",
	}
	schemaRights = kind{"schema_rights", "Grant it CREATE on the schema."}
	tableRule    = kind{"rule", "Replace it with a trigger, or drop it."}
	triggerName  = kind{"trigger_name", "Rename it to start with a letter from A to Z."}
)

// checkTables refuses the tables that the migration cannot change.
func (s *survey) checkTables(ctx context.Context) error {
	managed, err := catalog.ManagedTables(ctx, s.tx)
	if err != nil {
		return err
	}
	for _, t := range s.migratingTables() {
		s.checkTable(t, managed[t.Name])
		for _, rule := range t.Rules {
			s.block(tableRule, describe("rule", t.Name, rule), "could rewrite the statements that fill the twins")
		}
		for _, name := range t.BeforeTriggers {
			if name < model.FirstTrigger || name > model.LastTrigger {
				s.block(triggerName, describe(model.TriggerObject, t.Name, name),
					"would fire outside the two triggers that keep the twins in step")
			}
		}
	}
	return nil
}

// checkTable takes, in managed, what an extension has made of the table, if anything.
func (s *survey) checkTable(t *table, managed string) {
	var columns []*column
	var names []string
	for _, c := range t.columns {
		if c.migrates() {
			columns = append(columns, c)
			names = append(names, c.Name)
		}
	}
	unsupported := ", which is not supported, and would have to change in " + strings.Join(names, ", ")
	refuse := func(k kind, problem string) { s.block(k, t.String(), problem, leaveOut(columns...)) }
	switch {
	case managed != "":
		refuse(extensionTable, "is a "+managed+unsupported)
	case t.Inherits && !t.Partitioned:
		refuse(partitionedTable, "is an inherited table"+unsupported)
	case t.Typed:
		refuse(typedTable, "is a typed table, which cannot gain columns")
	case !t.Owned:
		refuse(tableOwner, "belongs to the role "+t.Owner)
	case !t.Readable:
		refuse(forcedSecurity, "hides rows from its owner, so they would get no ID")
	case !t.MayCreate:
		refuse(schemaRights, "is in a schema where this role may not create indexes")
	}
}

// leaveOut returns the flags that take migrating columns out of the migration.
func leaveOut(columns ...*column) remedy {
	var flags remedy
	for _, c := range columns {
		if f := leaveOutOne(c); !slices.Contains(flags, f) {
			flags = append(flags, f)
		}
	}
	return flags
}

// leaveOutOne names the column that c takes its values from, since a foreign key makes c follow that.
func leaveOutOne(c *column) flag {
	for _, ancestor := range c.lineage() {
		if ancestor.isKey && ancestor.migrates() {
			return flag{"--skip", ancestor.table.String()}
		}
	}
	return flag{"--keep", c.source().String()}
}

package entmixin

import (
	"slices"
	"strings"

	atlas "ariga.io/atlas/sql/schema"
	"entgo.io/ent/dialect/sql/schema"

	"github.com/snowkey-go/snowkey/internal/convention"
)

// KeepMigrated returns an option for Schema.Create that leaves in place what
// `snowkey migrate finalize` made. Without it, ent drops a PostgreSQL key's
// DEFAULT snowkey.next_id(), on which inserts from outside the application rely.
//
// It also keeps the type and the unique index of a declared legacy_uuid column,
// which on MySQL and MariaDB always differ from ent's own.
// Every other change to the schema is applied as usual.
func KeepMigrated() schema.MigrateOption {
	return schema.WithDiffHook(func(next schema.Differ) schema.Differ {
		return schema.DiffFunc(func(current, desired *atlas.Schema) ([]atlas.Change, error) {
			for _, want := range desired.Tables {
				if have, ok := current.Table(want.Name); ok {
					keepDefaults(have, want)
					keepLegacy(have, want)
				}
			}
			return next.Diff(current, desired)
		})
	})
}

func keepDefaults(have, want *atlas.Table) {
	for _, column := range have.Columns {
		// PostgreSQL leaves the schema's name out when it is on the search path.
		expr, ok := column.Default.(*atlas.RawExpr)
		if !ok || strings.TrimPrefix(expr.X, "snowkey.") != "next_id()" {
			continue
		}
		if wanted, ok := want.Column(column.Name); ok && wanted.Default == nil {
			wanted.Default = expr
		}
	}
}

func keepLegacy(have, want *atlas.Table) {
	column, exists := have.Column(convention.LegacyColumn)
	wanted, declared := want.Column(convention.LegacyColumn)
	if !exists || !declared {
		return
	}
	wanted.Type.Type, wanted.Type.Raw = column.Type.Type, column.Type.Raw
	// On MySQL, and for a long table name, the index lacks the name that ent expects.
	if from, to := legacyIndex(have), legacyIndex(want); from != nil && to != nil {
		to.Name = from.Name
	}
}

func legacyIndex(table *atlas.Table) *atlas.Index {
	i := slices.IndexFunc(table.Indexes, func(index *atlas.Index) bool {
		if !index.Unique || len(index.Parts) != 1 {
			return false
		}
		column := index.Parts[0].C
		return column != nil && column.Name == convention.LegacyColumn
	})
	if i < 0 {
		return nil
	}
	return table.Indexes[i]
}

package script

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// revokeDefaults takes back what ALTER DEFAULT PRIVILEGES gave on a new view.
func (w *writer) revokeDefaults(view model.Name) {
	w.Try(sqltext.RenderBlock(templates, "revoke_defaults", view))
}

// grant gives the grants on a relation, in one statement for each run of the same role.
func (w *writer) grant(relation model.Name, grants []model.Grant) {
	var privileges []string
	for i, g := range grants {
		privilege := g.Privilege
		if g.Column != "" {
			privilege += " (" + ident(g.Column) + ")"
		}
		privileges = append(privileges, privilege)
		if i+1 < len(grants) && grants[i+1].Role == g.Role && grants[i+1].Grantable == g.Grantable {
			continue
		}
		statement := "GRANT " + strings.Join(privileges, ", ") + " ON " + relation.SQL() + " TO " + g.Role
		if g.Grantable {
			statement += " WITH GRANT OPTION"
		}
		w.Add(statement)
		privileges = nil
	}
}

// onlyPrivileges returns the grants of the listed privileges.
func onlyPrivileges(grants []model.Grant, privileges ...string) []model.Grant {
	return model.Filter(grants, func(g model.Grant) bool { return slices.Contains(privileges, g.Privilege) })
}

// grantsFor returns a column's grants, for another column.
func grantsFor(c *model.Column, column string) []model.Grant {
	grants := slices.Clone(c.Grants)
	for i := range grants {
		grants[i].Column = column
	}
	return grants
}

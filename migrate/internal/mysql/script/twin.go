package script

import (
	"crypto/sha1"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// createTwin returns the statements that make an empty twin, with no foreign keys and on MySQL no checks.
// LIKE carries over all that the plan does not have to understand.
func (t Table) createTwin() []string {
	var changes []string
	for i := range t.Checks {
		name := t.Name
		if t.isExport() {
			name = builtName(t.Table)
		}
		changes = append(changes, "DROP CHECK "+model.Ident(fmt.Sprintf("%s_chk_%d", name, i+1)))
	}
	// An index that the server made would be replaced, under another name, when the foreign key is added.
	// One that has been renamed counts as the user's.
	for _, index := range t.KeyIndexes {
		changes = append(changes, fmt.Sprintf("RENAME INDEX %[1]s TO %[1]s", model.Ident(index)))
	}
	for _, c := range t.Migrating() {
		changes = append(changes, "MODIFY "+model.Ident(c.Name)+" "+c.UUIDs.Bigint)
	}
	if t.HasLegacy() {
		// A key that is only a part of the primary key may repeat. So may one that a cascade leaves out of date.
		index := "UNIQUE KEY"
		if len(t.PrimaryKey) > 1 || t.Key().UUIDs.Cascades && !t.isExport() {
			index = "KEY"
		}
		changes = append(changes, "ADD COLUMN "+model.LegacyColumn+" varchar(36) NULL",
			fmt.Sprintf("ADD %s %s (%s)", index, model.Ident(legacyIndex(t.Name)), model.LegacyColumn))
	}
	sql := []string{"DROP TABLE IF EXISTS " + t.Twin, "CREATE TABLE " + t.Twin + " LIKE " + t.Original}
	return append(sql, alter(t.Twin, changes)...)
}

// HasLegacy reports whether the twin has the column legacy_uuid.
func (t Table) HasLegacy() bool { return t.Key() != nil && !t.Retired }

// legacyIndex names the index as GORM would, which drops a unique index of any other name.
func legacyIndex(table string) string {
	name := strings.ReplaceAll("uni_"+table+"_"+model.LegacyColumn, ".", "_")
	if utf8.RuneCountInString(name) <= 64 {
		return name
	}
	sum := sha1.Sum([]byte(name))
	return fmt.Sprintf("%s%x", cut(name, 56), sum[:4])
}

func alter(table string, changes []string) []string {
	if len(changes) == 0 {
		return nil
	}
	return []string{"ALTER TABLE " + table + "\n  " + strings.Join(changes, ",\n  ")}
}

// addConstraints returns the statement that gives a twin its checks, and the foreign keys that are not postponed.
func (t Table) addConstraints() []string {
	var changes []string
	for _, check := range t.Checks {
		changes = append(changes, "ADD "+check.Definition)
	}
	for _, key := range t.ForeignKeys {
		if !t.isPostponed(key) {
			changes = append(changes, "ADD "+t.foreignKey(key))
		}
	}
	return alter(t.Twin, changes)
}

func (t Table) foreignKey(key model.ForeignKey) string {
	parent := t.Own(key.Parent)
	switch {
	case key.ParentDatabase != "":
		parent = model.Ident(key.ParentDatabase, key.Parent)
	case t.Plan.Table(key.Parent) != nil && !t.isExport():
		parent = t.Beside(key.Parent)
	}
	sql := fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s)",
		model.Ident(key.Name), model.Idents(key.Columns), parent, model.Idents(key.ParentColumns))
	if key.OnDelete != "" {
		sql += " ON DELETE " + key.OnDelete
	}
	if key.OnUpdate != "" {
		sql += " ON UPDATE " + key.OnUpdate
	}
	return sql
}

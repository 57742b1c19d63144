package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var missingPrivilege = kind{"missing_privilege",
	"Grant it to the account itself, and keep the account until finalize: the triggers run with its rights."}

// These are needed on both databases. Without EVENT, EXECUTE, SHOW VIEW and TRIGGER, the catalog would
// hide what depends on the tables.
var databasePrivileges = []string{
	"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "INDEX", "REFERENCES", "TRIGGER", "LOCK TABLES",
	"CREATE TEMPORARY TABLES", "CREATE VIEW", "SHOW VIEW", "CREATE ROUTINE", "ALTER ROUTINE", "EXECUTE", "EVENT",
}

// grantLine matches what is granted to an account, or revoked from it, on one database or on all.
// It passes over a role's lines on MariaDB, where a trigger has none of its definer's roles.
var grantLine = regexp.MustCompile(
	`^(GRANT|REVOKE) (.+?) ON (\*|` + quotedName.String() + `)\.\* (?:TO|FROM) (?:PUBLIC|.*@)`)

func (s *survey) checkPrivileges(ctx context.Context) error {
	grants, err := s.conn.Texts(ctx, "SHOW GRANTS")
	if err != nil {
		return fmt.Errorf("read the account's privileges: %w", err)
	}
	for _, database := range []string{s.conn.Database, s.conn.BigintDatabase()} {
		missing := model.Filter(databasePrivileges, func(p string) bool { return !holds(grants, p, database) })
		if len(missing) > 0 {
			s.block(missingPrivilege, "the account", "lacks "+strings.Join(missing, ", ")+" on "+model.Ident(database)+".*")
		}
	}
	if !holds(grants, "PROCESS", "") {
		s.block(missingPrivilege, "the account",
			"lacks PROCESS on *.*, to see open transactions, and foreign keys from other databases")
	}
	const trust = "log_bin_trust_function_creators"
	if s.settings["log_bin"] == "ON" && s.settings[trust] != "ON" && !holds(grants, "SUPER", "") {
		s.refuseSetting(trust,
			"lets only an account with SUPER create triggers: set it ON, or connect as such an account")
	}
	return nil
}

// holds reports whether the lines of SHOW GRANTS give a privilege on a database, or on all if none is named.
func holds(grants []string, privilege, database string) bool {
	held := false
	for _, line := range grants {
		match := grantLine.FindStringSubmatch(line)
		if match == nil || match[3] != "*" && (database == "" || !covers(match[3], database)) {
			continue
		}
		if match[2] == "ALL PRIVILEGES" || slices.Contains(strings.Split(match[2], ", "), privilege) {
			if match[1] == "REVOKE" {
				return false
			}
			held = true
		}
	}
	return held
}

var likeToRegexp = strings.NewReplacer(`\\_`, `_`, `\\%`, `%`, `_`, `.`, `%`, `.*`, "``", "`")

// covers reports whether a grant's quoted pattern matches a database's name.
func covers(pattern, database string) bool {
	expression := likeToRegexp.Replace(regexp.QuoteMeta(pattern[1 : len(pattern)-1]))
	matched, _ := regexp.MatchString("^"+expression+"$", database) // The pattern was quoted.
	return matched
}

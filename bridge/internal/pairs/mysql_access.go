package pairs

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/internal/convention"
)

const (
	// An account sees only the tables on which it has some right.
	selectVisible = "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() " +
		"AND table_name IN ('" + mapByUUID + "', '" + mapByID + "', '" + stateTable + "')"
	selectVersion = "SELECT value FROM " + stateTable + " WHERE name = 'map'"
	// A migration gives this index to each table whose key it has replaced.
	selectWithLegacy = "SELECT table_name FROM information_schema.statistics WHERE table_schema = DATABASE() " +
		"AND column_name = 'legacy_uuid' AND LEFT(index_name, 4) = 'uni_'"
)

// refusal matches the errors for a table, a column and a view that may not be read. Without
// the driver's types, only the text has the number.
var refusal = regexp.MustCompile(`(?i)\berror (1142|1143|1356)\b`)

func isRefusal(err error) bool { return err != nil && refusal.MatchString(err.Error()) }

// checkAccess takes half a map for none, since start creates its tables one after another.
func (mysql) checkAccess(ctx context.Context, conn *sql.Conn, known access) (access, error) {
	recent := time.Since(known.asOf) < trust
	if known.toMap && (known.toPhase || recent) {
		return known, nil
	}
	visible, err := texts(ctx, conn, selectVisible)
	if err != nil {
		return access{}, err
	}
	if known.toMap || slices.Contains(visible, mapByUUID) && slices.Contains(visible, mapByID) {
		found := access{toMap: true, asOf: time.Now()}
		if slices.Contains(visible, stateTable) {
			if _, err = texts(ctx, conn, selectVersion); err != nil && !isRefusal(err) {
				return access{}, err
			}
			found.toPhase = err == nil
		}
		return found, nil
	}
	if recent && len(visible) == 0 {
		return known, nil
	}
	return checkUnseen(ctx, conn, visible)
}

// checkUnseen decides whether a map that the account does not see is absent or forbidden. An account
// with rights on single tables is refused alike in both cases, so there it goes by a migration's traces.
func checkUnseen(ctx context.Context, conn *sql.Conn, visible []string) (access, error) {
	_, refused := texts(ctx, conn, "SELECT 1 FROM "+mapByUUID+", "+mapByID+" WHERE FALSE")
	if !isRefusal(refused) {
		// A broken connection must not pass for an absent table.
		return access{asOf: time.Now()}, conn.PingContext(ctx)
	}
	if slices.Equal(visible, []string{stateTable}) {
		if versions, err := texts(ctx, conn, selectVersion); err == nil && len(versions) == 0 {
			return access{asOf: time.Now()}, nil // the migration is only prepared
		}
	}
	if len(visible) == 0 {
		if migrated, err := looksMigrated(ctx, conn); err != nil || !migrated {
			return access{blind: true, asOf: time.Now()}, err
		}
	}
	return access{}, withAdvice(ctx, conn, refused)
}

// looksMigrated reports whether this is a migration's second database, or a row has kept its old key.
// The column alone proves nothing, because the ORMs add it to a new database too.
func looksMigrated(ctx context.Context, conn *sql.Conn) (bool, error) {
	database, _, err := whoAndWhere(ctx, conn)
	if err != nil || strings.HasSuffix(database, convention.BigintSuffix) {
		return true, err
	}
	tables, err := texts(ctx, conn, selectWithLegacy)
	for _, table := range tables {
		rows, err := texts(ctx, conn, "SELECT 1 FROM "+quote(table)+" WHERE legacy_uuid IS NOT NULL LIMIT 1")
		if len(rows) > 0 || err != nil && !isRefusal(err) {
			return true, err
		}
	}
	return false, err
}

// withAdvice adds the grants to a refusal. A view needs them on its table too.
func withAdvice(ctx context.Context, conn *sql.Conn, cause error) error {
	if !isRefusal(cause) {
		return cause
	}
	database, account, err := whoAndWhere(ctx, conn)
	if err != nil {
		return cause
	}
	var grants []string
	for _, database := range slices.Compact([]string{strings.TrimSuffix(database, convention.BigintSuffix), database}) {
		for _, table := range []string{mapByUUID, mapByID, stateTable} {
			grants = append(grants, fmt.Sprintf("GRANT SELECT ON %s.%s TO %s", quote(database), table, account))
		}
	}
	return fmt.Errorf("%w; if the account may not read it, have an administrator run: %s",
		cause, strings.Join(grants, "; "))
}

// whoAndWhere returns the connection's database, and its account as GRANT takes it.
func whoAndWhere(ctx context.Context, conn *sql.Conn) (database, account string, err error) {
	err = conn.QueryRowContext(ctx, "SELECT COALESCE(DATABASE(), ''), CURRENT_USER()").Scan(&database, &account)
	if at := strings.LastIndex(account, "@"); at >= 0 {
		account = quote(account[:at]) + "@" + quote(account[at+1:])
	}
	return database, account, err
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func texts(ctx context.Context, conn *sql.Conn, query string) ([]string, error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		all = append(all, text)
	}
	return all, rows.Err()
}

package pairs

import (
	"context"
	"database/sql"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/sqltype"
)

// mysql reads the map in the connection's database. In <name>_bigint its tables are views.
type mysql struct{}

const (
	mapByUUID  = convention.MapByUUID
	mapByID    = convention.MapByID
	stateTable = convention.StateTable
)

// The row with the ID 0 brings the map's state along, from the same snapshot.
const (
	mysqlPairs = "SELECT 0, NULL, NULL, %s, (SELECT MAX(id) FROM " + mapByID + ") UNION ALL %s"
	mysqlState = "(SELECT value FROM " + stateTable + " WHERE name = 'map'), " +
		"(SELECT value FROM " + stateTable + " WHERE name = 'phase')"
	mysqlByID   = "SELECT id, uuid, spelling, NULL, NULL, NULL FROM " + mapByID + " WHERE id IN (%s)"
	mysqlByUUID = "SELECT u.id, u.uuid, i.spelling, NULL, NULL, NULL FROM " + mapByUUID + " u " +
		"LEFT JOIN " + mapByID + " i ON i.id = u.id WHERE u.uuid IN (%s)"
)

func (mysql) scanPairs(ctx context.Context, conn *sql.Conn, want wanted, seen *state, found cache) error {
	query, err := mysqlQuery(want, seen.access)
	if err != nil {
		return err
	}
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return withAdvice(ctx, conn, err)
	}
	defer rows.Close()
	for rows.Next() {
		var (
			id                             sqltype.ID
			uuid, spelling, version, phase []byte
			highest                        sql.NullInt64
		)
		if err := rows.Scan(&id, &uuid, &spelling, &version, &phase, &highest); err != nil {
			return err
		}
		switch {
		case id == 0:
			seen.version, _ = strconv.ParseInt(string(version), 10, 64) // without one, nothing is trusted
			seen.finalized, seen.highest = string(phase) == "finalized", sqltype.ID(highest.Int64)
		case len(uuid) != 16:
			return fmt.Errorf("the map pairs %d with %d bytes, which are no UUID", id, len(uuid))
		default:
			found.add(id, spell(uuid, string(spelling)))
		}
	}
	return rows.Err()
}

// mysqlQuery writes the values as literals. Parameters would cost a second round
// trip, and a statement can have only 65,535.
func mysqlQuery(want wanted, allowed access) (string, error) {
	state := "NULL, NULL"
	if allowed.toPhase {
		state = mysqlState
	}
	if len(want.ids) > 0 {
		return fmt.Sprintf(mysqlPairs, state, fmt.Sprintf(mysqlByID, strings.Join(want.ids, ","))), nil
	}
	literals := []string{"X''"} // a list cannot be empty
	for _, uuid := range want.uuids {
		bytes, err := hex.DecodeString(strings.ReplaceAll(uuid, "-", ""))
		if err != nil {
			return "", err
		}
		literals = append(literals, fmt.Sprintf("X'%x'", bytes))
	}
	return fmt.Sprintf(mysqlPairs, state, fmt.Sprintf(mysqlByUUID, strings.Join(literals, ","))), nil
}

// spell takes a spelling that differs only in letter case, for it takes a sealed UUID's place.
func spell(uuid []byte, spelling string) string {
	text := fmt.Sprintf("%x-%x-%x-%x-%x", uuid[:4], uuid[4:6], uuid[6:8], uuid[8:10], uuid[10:])
	if strings.ToLower(spelling) == text {
		return spelling
	}
	return text
}

package migrate

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Map calls each with every UUID that has been given an ID, in ID order, until it returns an error.
// The UUID is spelt as its key was. The pairs come from one snapshot and are not held in memory.
func (m *Migrator) Map(ctx context.Context, each func(uuid string, id sqltype.ID) error) error {
	return m.read(ctx, func(s *session) error {
		if !s.hasMap {
			return fmt.Errorf("%w: there is no map until start has made it", ErrWrongPhase)
		}
		var uuid string
		var id int64
		rows, _ := s.conn.Query(ctx, "SELECT coalesce(spelling, uuid::text), id FROM snowkey.map ORDER BY id") // ForEachRow reports the error
		_, err := pgx.ForEachRow(rows, []any{&uuid, &id}, func() error { return each(uuid, sqltype.ID(id)) })
		return err
	})
}

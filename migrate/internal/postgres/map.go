package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Map calls each with every pair of the map, in ID order, until it returns an error.
func (m *Migrator) Map(ctx context.Context, each func(uuid string, id sqltype.ID) error) error {
	return m.read(ctx, func(s *session) error {
		if !s.HasMap {
			return fmt.Errorf("%w: there is no map until start has made it", run.ErrWrongPhase)
		}
		var uuid string
		var id int64
		// ForEachRow reports the query's error.
		rows, _ := s.conn.Query(ctx, "SELECT coalesce(spelling, uuid::text), id FROM snowkey.map ORDER BY id")
		_, err := pgx.ForEachRow(rows, []any{&uuid, &id}, func() error { return each(uuid, sqltype.ID(id)) })
		return err
	})
}

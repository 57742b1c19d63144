package mysql

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Map calls each with every pair of the map, in ID order, until it returns an error.
func (m *Migrator) Map(ctx context.Context, each func(uuid string, id sqltype.ID) error) error {
	return m.read(ctx, func(s *session) error {
		if !s.HasMap {
			return fmt.Errorf("%w: there is no map until start has made it", run.ErrWrongPhase)
		}
		// A pair that only one half has is from a seeding that was stopped, and may yet be taken back.
		w := s.script()
		query := fmt.Sprintf("SELECT COALESCE(i.spelling, %s), i.id FROM %s i "+
			"STRAIGHT_JOIN %s u ON u.uuid = i.uuid AND u.id = i.id ORDER BY i.id",
			model.TextOfBytes("i.uuid"), w.ByID(), w.ByUUID())
		var uuid string
		var id int64
		return s.conn.Stream(ctx, query, []any{&uuid, &id}, func() error { return each(uuid, sqltype.ID(id)) })
	})
}

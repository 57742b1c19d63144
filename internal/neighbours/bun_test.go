package neighbours

import (
	"database/sql"
	"testing"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// createWithBun makes the table of model, and returns the types of its columns.
func createWithBun(t *testing.T, model any) (*bun.DB, string) {
	t.Helper()
	db := bun.NewDB(Must(sql.Open("pgx", testdb.Postgres(t))), pgdialect.New())
	t.Cleanup(func() { db.Close() })
	Must(db.NewCreateTable().Model(model).Exec(t.Context()))

	const describe = `SELECT string_agg(data_type, ' ' ORDER BY ordinal_position)
		FROM information_schema.columns WHERE table_schema = 'public'`
	var types string
	Check(t, db.QueryRowContext(t.Context(), describe).Scan(&types))
	return db, types
}

func TestBunMakesJSONBColumns(t *testing.T) {
	type row struct {
		ID         sqltype.ID
		Pointer    *sqltype.ID
		Null       sqltype.NullID
		Opaque     opaque.ID
		OpaqueNull opaque.NullID
		User       UserID
	}
	_, types := createWithBun(t, &row{})
	Equal(t, "types", types, "bigint bigint jsonb bytea jsonb jsonb")
}

func TestBunWithATypeTag(t *testing.T) {
	type row struct {
		ID         opaque.ID      `bun:"type:bigint,pk"`
		Pointer    *opaque.ID     `bun:"type:bigint"`
		Null       sqltype.NullID `bun:"type:bigint"`
		OpaqueNull opaque.NullID  `bun:"type:bigint"`
		User       UserID         `bun:"type:bigint"`
		Order      OrderID        `bun:"type:bigint"`
	}
	db, types := createWithBun(t, &row{})
	Equal(t, "types", types, "bigint bigint bigint bigint bigint bigint")

	full := row{
		ID:         Opaque,
		Pointer:    &Opaque,
		Null:       sqltype.NullID{ID: Number, Valid: true},
		OpaqueNull: opaque.NullID{ID: Opaque, Valid: true},
		User:       UserID{ID: Number},
		Order:      OrderID{ID: Opaque},
	}
	for _, want := range []row{full, {ID: opaque.Of(1)}} {
		Must(db.NewInsert().Model(new(want)).Exec(t.Context()))
		var got row
		Check(t, db.NewSelect().Model(&got).Where("id = ?", want.ID).Scan(t.Context()))
		Equal(t, "row", got, want)
	}
}

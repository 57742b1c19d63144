package gorm_test

import (
	"strings"
	"testing"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

// During a migration, the index on the bigint columns has an interim name, cut to fit.
// A view has no constraints, so OnConstraint can be used only from the cutover on.
func TestOnConstraintDuringAMigration(t *testing.T) {
	t.Parallel()
	type Seat struct {
		ID     sqltype.ID
		HallID sqltype.ID
		Label  string
	}
	for kind, constraint := range map[string]string{
		"short":          "Seats_Once",
		"long":           strings.Repeat("a", 60),
		"over the limit": strings.Repeat("b", 70),
		"quoted":         `"Say ""Once"" ` + strings.Repeat("É", 24) + `"`,
	} {
		t.Run(kind, func(t *testing.T) {
			dsn := testdb.Postgres(t)
			old := open(t, postgres.Open(dsn), gorm.Config{})
			old.exec("CREATE TABLE halls (id uuid PRIMARY KEY)",
				"CREATE TABLE seats (id uuid PRIMARY KEY, hall_id uuid REFERENCES halls, label text, "+
					"CONSTRAINT "+constraint+" UNIQUE (hall_id, label))",
				"INSERT INTO halls VALUES (gen_random_uuid())",
				"INSERT INTO seats SELECT gen_random_uuid(), id, 'a' FROM halls")
			migrator, err := migrate.New(dsn, migrate.Options{})
			old.check(err)
			old.check(migrator.Start(t.Context()))
			old.check(migrator.Cutover(t.Context()))

			upsert := func() {
				e := open(t, postgres.Open(dsn), gorm.Config{})
				var stored Seat
				e.ok(e.db.First(&stored))
				seat := Seat{HallID: stored.HallID, Label: "a"}
				e.ok(e.db.Clauses(clause.OnConflict{OnConstraint: constraint, DoNothing: true}).Create(&seat))
				e.same(seat, stored)
			}
			upsert()
			old.check(migrator.Finalize(t.Context()))
			upsert()
		})
	}
}

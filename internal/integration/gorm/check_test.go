package gorm_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// faults checks that err has one line for each of says, in that order.
func (e env) faults(err error, says ...string) {
	e.Helper()
	if err == nil {
		e.Fatalf("got no error, want %q", says)
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != len(says) {
		e.Fatalf("got\n%v\nwant %q", err, says)
	}
	for i, line := range lines {
		if !strings.Contains(line, says[i]) {
			e.Errorf("got %q, want %q", line, says[i])
		}
	}
}

func TestCheckPassesWhatAutoMigrateMade(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		e.check(gormplugin.Check(e.db, blog...))
		e.check(gormplugin.Check(e.db.Session(&gorm.Session{PrepareStmt: true}).Where("1 = 0"), blog...))
	})
}

func TestCheckNamesEveryFault(t *testing.T) {
	type (
		Part struct {
			ID     sqltype.ID
			KitID  string
			Serial int64 `snowkey:"generate"`
		}
		Kit struct {
			ID      opaque.ID `gorm:"type:UUID;default:gen_random_uuid()"`
			MakerID *PlainKey
			Absent  sqltype.NullID
			Ignored sqltype.ID `gorm:"-"`
			Token   string     `gorm:"type:uuid"`
			Tags    []Tag      `gorm:"many2many:kit_tags"`
		}
		Crate struct {
			ID      sqltype.ID `snowkey:"auto"`
			Parts   []Part     `gorm:"foreignKey:KitID"`
			Reviews []Review   `gorm:"polymorphic:Owner"`
		}
	)
	on(t, all, func(e env) {
		e.exec("CREATE TABLE kits (id bigint, maker_id varchar(36), token text)",
			"CREATE TABLE kit_tags (kit_id bigint, tag_id char(36))",
			"CREATE TABLE parts (id bigint, kit_id text, serial real)",
			"CREATE TABLE reviews (id bigint, owner_id text)")
		e.faults(gormplugin.Check(e.db, &Kit{}),
			"Kit.ID holds an ID, but its gorm tag says type:UUID",
			"Kit.ID holds an ID, but its gorm tag says default:gen_random_uuid()",
			"Kit.MakerID holds an ID, but the column kits.maker_id is varchar",
			"Kit.Absent holds an ID, but there is no column kits.absent",
			"kit_tags.TagID holds an ID, but the column kit_tags.tag_id is")
		e.faults(gormplugin.Check(e.db, &Crate{}, &Part{}, &Part{}, &Tag{}, 7, nil),
			`Crate: field ID has the tag snowkey:"auto"`,
			"Part.KitID holds an ID, but the column parts.kit_id is text",
			"Part.Serial holds an ID, but the column parts.serial is",
			"cannot read the columns of tags",
			"int: unsupported data type",
			"<nil>: unsupported data type")
		e.faults(gormplugin.Check(e.db), "needs a database and the models")

		ctx, cancel := context.WithCancel(e.Context())
		cancel()
		e.same(errors.Is(gormplugin.Check(e.db.WithContext(ctx), &Part{}), context.Canceled), true)
	})
}

func TestCheckRefusesANarrowInteger(t *testing.T) {
	on(t, "postgres mysql", func(e env) {
		e.exec("CREATE TABLE tags (id integer)")
		e.faults(gormplugin.Check(e.db, &Tag{}), "tags.id is int")
	})
}

func TestCheckFollowsAMigration(t *testing.T) {
	t.Parallel()
	dsn := testdb.Postgres(t)
	direct := open(t, postgres.Open(dsn), gorm.Config{})
	direct.exec("CREATE TABLE tags (id uuid PRIMARY KEY, name text)")
	direct.faults(gormplugin.Check(direct.db, &Tag{}), "tags.id is uuid, not bigint; run `snowkey migrate`")

	migrator, err := migrate.New(dsn, migrate.Options{})
	direct.check(err)
	direct.check(migrator.Start(t.Context()))
	views := open(t, postgres.Open(dsn+"&search_path=public_bigint,public"), gorm.Config{})
	views.check(gormplugin.Check(views.db, &Tag{}))
	direct.faults(gormplugin.Check(direct.db, &Tag{}), "search_path=public_bigint,public")

	direct.check(migrator.Cutover(t.Context()))
	direct.check(gormplugin.Check(direct.db, &Tag{}))
}

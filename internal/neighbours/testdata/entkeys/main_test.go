package entkeys

import (
	"testing"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture/entdb"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) { Main(m) }

const node = 5

// database is an empty one, with a client that has the hook.
type database struct {
	*ent.Client
	driver *entsql.Driver
}

func onEachDatabase(t *testing.T, test func(*testing.T, database)) {
	for name, open := range map[string]func(*testing.T) *entsql.Driver{
		"PostgreSQL": entdb.Postgres,
		"MySQL":      entdb.MySQL,
		"SQLite":     entdb.SQLite,
	} {
		t.Run(name, func(t *testing.T) {
			driver := open(t)
			client := ent.NewClient(ent.Driver(driver))
			client.Use(entmixin.Hook(Must(core.New(node))))
			Check(t, client.Schema.Create(t.Context()))
			test(t, database{client, driver})
		})
	}
}

// storedKeys returns the key of each row by its name, read without ent.
func (db database) storedKeys(t *testing.T, table string) map[string]sqltype.ID {
	t.Helper()
	rows := Must(db.driver.DB().QueryContext(t.Context(), "SELECT name, id FROM "+table))
	defer rows.Close()
	keys := map[string]sqltype.ID{}
	for rows.Next() {
		var name string
		var key int64
		Check(t, rows.Scan(&name, &key))
		keys[name] = sqltype.ID(key)
	}
	Check(t, rows.Err())
	return keys
}

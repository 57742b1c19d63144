package bench

import (
	"database/sql"
	"slices"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/libtnb/sqlite"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/examples/ent/ent"
	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/internal/bench/report"
	"github.com/snowkey-go/snowkey/sqltype"
)

// A creator stores one user for each ID, in one call. Where there is a generator
// the IDs are zero, and it is left to make them.
type creator func(ids []sqltype.ID)

type database struct {
	name, entDialect string
	gormDialect      gorm.Dialector
	conn             *sql.DB
}

// creates times each ORM with Snowkey, beside the same ORM with no plugin or hook
// and IDs made beforehand. Both write to one table, through one connection.
func creates(p *part) {
	p.uses("gorm.io/gorm", "entgo.io/ent", "github.com/jackc/pgx/v5", "modernc.org/sqlite")
	gen := newGenerator(p, core.Layout{})
	server, memory := startPostgres(p), connect(p, "sqlite", "file::memory:?_pragma=foreign_keys(1)")
	for _, db := range []database{
		{report.Postgres, dialect.Postgres, postgres.New(postgres.Config{Conn: server}), server},
		{report.SQLite, dialect.SQLite, sqlite.New(sqlite.Config{Conn: memory}), memory},
	} {
		raceCreators(p, report.GORM, db, gen, gormCreator(p, db, gen), gormCreator(p, db, nil))
		raceCreators(p, report.Ent, db, gen, entCreator(p, db, gen), entCreator(p, db, nil))
	}
}

func raceCreators(p *part, orm string, db database, gen *core.Generator, with, without creator) {
	// A round of batches spans several collections. With one batch, its time would depend on whether it met one.
	for _, size := range []struct{ batch, calls, rounds int }{{1, 20, 1001}, {report.BatchSize, 8, 101}} {
		calling := func(create creator, ids []sqltype.ID) func(int) {
			return func(int) {
				for batch := range slices.Chunk(ids, size.batch) {
					create(batch)
				}
			}
		}
		rows := size.batch * size.calls
		zeros, preset := make([]sqltype.ID, rows), make([]sqltype.ID, rows)

		p.check(entClient(db).Schema.Create(p.Context()))
		p.race(report.Create(orm, db.name, size.batch), size.rounds,
			contender{name: report.Snowkey, ops: size.calls, run: calling(with, zeros)},
			contender{
				name: report.Preset, ops: size.calls, run: calling(without, preset),
				before: func() { p.check(gen.Fill(p.Context(), preset)) },
			},
		)
		wantRows(p, db.conn, "users", 2*rows*scaled(p, size.rounds))
		execute(p, db.conn, "DROP TABLE posts", "DROP TABLE users")
	}
}

// user is a row of the table that examples/ent declares.
type user struct {
	ID   sqltype.ID
	Name string
}

func gormCreator(p *part, on database, gen *core.Generator) creator {
	db, err := gorm.Open(on.gormDialect, &gorm.Config{Logger: logger.Discard})
	p.check(err)
	if gen != nil {
		p.check(db.Use(gormplugin.New(gen)))
	}
	return func(ids []sqltype.ID) {
		users := make([]user, len(ids))
		for i, id := range ids {
			users[i] = user{ID: id, Name: "Ada"}
		}
		if len(users) == 1 {
			p.check(db.Create(&users[0]).Error)
		} else {
			p.check(db.Create(&users).Error)
		}
	}
}

func entClient(db database) *ent.Client {
	return ent.NewClient(ent.Driver(entsql.OpenDB(db.entDialect, db.conn)))
}

func entCreator(p *part, db database, gen *core.Generator) creator {
	client := entClient(db)
	if gen != nil {
		client.Use(entmixin.Hook(gen))
	}
	ctx := p.Context()
	return func(ids []sqltype.ID) {
		users := make([]*ent.UserCreate, len(ids))
		for i, id := range ids {
			if users[i] = client.User.Create().SetName("Ada"); gen == nil {
				users[i].SetID(id)
			}
		}
		if len(users) == 1 {
			p.check(users[0].Exec(ctx))
		} else {
			p.check(client.User.CreateBulk(users...).Exec(ctx))
		}
	}
}

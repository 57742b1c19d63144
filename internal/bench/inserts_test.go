package bench

import (
	"database/sql"
	"fmt"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/bench/report"
)

// inserts loads a table under each kind of key, on a server with PostgreSQL's
// own defaults. Making the keys is part of the time.
func inserts(p *part) {
	p.uses("github.com/google/uuid", "github.com/jackc/pgx/v5")
	db := startPostgres(p, "fsync=on", "full_page_writes=on", "wal_level=replica")
	gen, ctx := newGenerator(p, core.Layout{}), p.Context()
	p.race(report.Inserts, 3,
		loader(p, db, report.Snowkey, "bigint", keysFrom(p, func() (int64, error) {
			id, err := gen.Next(ctx)
			return id.Int64(), err
		})),
		loader(p, db, report.Serial, "bigserial", nil),
		loader(p, db, report.UUIDv7, "uuid", keysFrom(p, func() ([16]byte, error) { return uuid.NewV7() })),
		loader(p, db, report.UUIDv4, "uuid", keysFrom(p, func() ([16]byte, error) { return uuid.NewRandom() })),
		loader(p, db, report.UUIDText, "text", keysFrom(p, func() (string, error) {
			id, err := uuid.NewRandom()
			return id.String(), err
		})),
	)
}

// keysFrom makes a batch of keys at a time, in a type that pgx sends with no conversion.
func keysFrom[Key any](p *part, newKey func() (Key, error)) func() []any {
	keys := make([]Key, report.BatchSize)
	return func() []any {
		for i := range keys {
			var err error
			keys[i], err = newKey()
			p.check(err)
		}
		return []any{keys}
	}
}

// loader inserts and commits a batch at a time. With no keys, the server makes them.
// They go in one array, because a long VALUES list is slow to run, most of all with DEFAULT.
func loader(p *part, db *sql.DB, name, keyType string, keys func() []any) contender {
	const rest = "'a short note', now()"
	insert := fmt.Sprintf("INSERT INTO keyed SELECT id, %s FROM unnest($1::%s[]) id", rest, keyType)
	if keys == nil {
		insert = fmt.Sprintf("INSERT INTO keyed (note, created_at) SELECT %s FROM generate_series(1, %d)",
			rest, report.BatchSize)
		keys = func() []any { return nil }
	}
	rows := scaled(p, report.InsertedRows)

	return contender{
		name: name, ops: rows,
		before: func() {
			execute(p, db, "CREATE TABLE keyed (id "+keyType+" PRIMARY KEY, note text, created_at timestamptz)", "CHECKPOINT")
		},
		run: func(int) {
			for range rows / report.BatchSize {
				_, err := db.ExecContext(p.Context(), insert, keys()...)
				p.check(err)
			}
		},
		after: func(f report.Figures) {
			wantRows(p, db, "keyed", rows)
			f[report.IndexMiB] = query[float64](p, db, "SELECT pg_indexes_size('keyed')") / (1 << 20)
			f[report.TableMiB] = query[float64](p, db, "SELECT pg_table_size('keyed')") / (1 << 20)
			execute(p, db, "DROP TABLE keyed")
		},
	}
}

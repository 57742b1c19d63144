package gormplugin

import (
	"database/sql"

	"gorm.io/gorm"
)

// A unique constraint and its index have one name. Before PostgreSQL 15 there
// is no indnullsnotdistinct, hence to_jsonb.
const postgresIndexes = `SELECT c.relname, i.indisprimary,
	coalesce(to_jsonb(i) ->> 'indnullsnotdistinct', '') = 'true',
	coalesce(pg_get_expr(i.indpred, i.indrelid), ''),
	'(' || pg_get_indexdef(i.indexrelid, k, true) || ')' || coalesce((
		SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname)
		FROM pg_collation WHERE oid = i.indcollation[k - 1]), '')
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid, generate_series(1, i.indnkeyatts) k
WHERE i.indrelid = $1::text::regclass AND i.indisunique AND i.indisready
ORDER BY c.relname, k`

const postgresColumns = `SELECT attname,
	CASE WHEN attgenerated = '' THEN coalesce(pg_get_expr(adbin, adrelid), '') ELSE '' END,
	CASE WHEN attgenerated = '' THEN '' ELSE pg_get_expr(adbin, adrelid) END
FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped`

func readPostgres(insert *gorm.Statement) ([]index, []column, error) {
	var indexes []index
	q := newQuery(insert)
	err := q.with(postgresIndexes, q.table).each(func(rows *sql.Rows) error {
		var (
			idx index
			key string
		)
		err := rows.Scan(&idx.name, &idx.primary, &idx.nullsEqual, &idx.where, &key)
		indexes = addKey(indexes, idx, key)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	columns, err := readColumns(newQuery(insert).with(postgresColumns, q.table))
	return indexes, columns, err
}

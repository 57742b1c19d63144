package gormplugin

import (
	"database/sql"

	"gorm.io/gorm"
)

// During a migration the model's table is a view in <schema>_bigint. The table
// beneath has the indexes and defaults, under the names that the view shows.
const postgresTable = `WITH t AS (SELECT v.oid AS shown, coalesce((
	SELECT b.oid FROM pg_class b JOIN pg_namespace bn ON bn.oid = b.relnamespace
	WHERE v.relkind = 'v' AND b.relname = v.relname AND bn.nspname || '_bigint' = vn.nspname), v.oid) AS stored
	FROM pg_class v JOIN pg_namespace vn ON vn.oid = v.relnamespace WHERE v.oid = $1::text::regclass)
`

// A unique constraint and its index have one name. Before PostgreSQL 15 there
// is no indnullsnotdistinct, hence to_jsonb. A migration's indexes on its hidden
// columns only repeat the others, and a text key that it shows as a bigint has
// no collation.
const postgresIndexes = postgresTable + `SELECT c.relname, i.indisprimary,
	coalesce(to_jsonb(i) ->> 'indnullsnotdistinct', '') = 'true',
	coalesce(pg_get_expr(i.indpred, i.indrelid), ''),
	'(' || pg_get_indexdef(i.indexrelid, k, true) || ')' || coalesce((
		SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname)
		FROM pg_collation WHERE oid = i.indcollation[k - 1] AND NOT EXISTS (SELECT FROM pg_attribute
			WHERE attrelid = shown AND quote_ident(attname) = pg_get_indexdef(i.indexrelid, k, true) AND attcollation = 0)), '')
FROM t, pg_index i JOIN pg_class c ON c.oid = i.indexrelid, generate_series(1, i.indnkeyatts) k
WHERE i.indrelid = stored AND i.indisunique AND i.indisready
	AND c.relname !~ '_snowkey_(spare|legacy)[0-9]+$'
	AND pg_get_indexdef(i.indexrelid) !~ ' USING .*_snowkey_(new|old)[0-9]'
ORDER BY c.relname, k`

const postgresColumns = postgresTable + `SELECT v.attname,
	CASE WHEN a.attgenerated = '' THEN coalesce(pg_get_expr(adbin, adrelid), '') ELSE '' END,
	CASE WHEN a.attgenerated <> '' THEN pg_get_expr(adbin, adrelid) ELSE '' END
FROM t JOIN pg_attribute v ON v.attrelid = shown AND v.attnum > 0 AND NOT v.attisdropped
LEFT JOIN pg_attribute a ON (a.attrelid, a.attname, a.atttypid) = (stored, v.attname, v.atttypid)
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (a.attrelid, a.attnum)`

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

// A domain counts as the type beneath it, as it does for GORM.
const postgresColumnTypes = `SELECT attname, coalesce(base.typname, t.typname)
FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_type base ON base.oid = t.typbasetype
WHERE attrelid = to_regclass($1) AND attnum > 0`

// readPostgresColumnTypes returns the types by column, and none if the table does not exist.
func readPostgresColumnTypes(q query, table string) (map[string]string, error) {
	types := map[string]string{}
	err := q.with(postgresColumnTypes, table).each(func(rows *sql.Rows) error {
		var name, dataType string
		err := rows.Scan(&name, &dataType)
		types[name] = dataType
		return err
	})
	return types, err
}

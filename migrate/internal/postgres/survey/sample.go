package survey

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

const (
	sampleRows = 1000
	// sampleBytes is how much of a large table a sample reads.
	sampleBytes = 4 << 20
	// Of each value a sample reads this many characters: enough to tell a UUID from longer text, or
	// to find some in an array or in JSON.
	scalarWidth    = uuidLength + 4
	containerWidth = 4000
	uuidsPerValue  = 5
	// keysAtOnce bounds how many tables one lookup locks, with their indexes.
	keysAtOnce = 25
)

var (
	anyUUID   = regexp.MustCompile(uuidPattern)
	wholeUUID = regexp.MustCompile("^" + uuidPattern + "$")
)

// sample is some of a column's values, or of an array's elements, blanks aside.
type sample struct {
	column *column
	size   int
	uuids  []string // In lower case.
}

func (db *database) sample(ctx context.Context, c *column) (*sample, error) {
	width := scalarWidth
	if c.isArray() || c.isJSON() {
		width = containerWidth
	}
	values, err := db.sampleValues(ctx, c, width)
	if err != nil {
		return nil, fmt.Errorf("sample %s: %w", c, err)
	}
	result := &sample{column: c, size: len(values)}
	for _, value := range values {
		value = strings.ToLower(value)
		switch {
		case c.isJSON():
			result.uuids = append(result.uuids, anyUUID.FindAllString(value, uuidsPerValue)...)
		case c.isArray():
			// A key inside a longer element counts too, so that the plan asks about the column.
			result.uuids = append(result.uuids, anyUUID.FindAllString(value, 1)...)
		case wholeUUID.MatchString(value):
			result.uuids = append(result.uuids, value)
		}
	}
	if c.isJSON() {
		result.size = len(result.uuids)
	}
	return result, nil
}

// sampleValues reads from all over the table, because a polymorphic column's first rows are often of
// one kind.
func (db *database) sampleValues(ctx context.Context, c *column, width int) ([]string, error) {
	percent := min(100, 100*sampleBytes/float64(max(c.table.Bytes, 1)))
	join, value, order := c.sampled()
	selection := fmt.Sprintf("SELECT left(%s::text, %d) FROM %s", value, width, c.table.SQL())
	notBlank := fmt.Sprintf(`%s::text COLLATE "C" NOT IN ('', '%s')`, value, expr.ZeroUUID)
	values, err := db.read(ctx, fmt.Sprintf(
		"%s TABLESAMPLE SYSTEM (%f) REPEATABLE (0)%s WHERE %s ORDER BY %s LIMIT %d",
		selection, percent, join, notBlank, order, sampleRows))
	if isSparse := percent < 100 && len(values) < sampleRows/10; err == nil && isSparse {
		return db.read(ctx, fmt.Sprintf("%s%s WHERE %s LIMIT %d", selection, join, notBlank, sampleRows))
	}
	return values, err
}

// lookUp finds the holders of the sampled UUIDs.
func (db *database) lookUp(ctx context.Context, samples []*sample) error {
	var uuids []string
	for _, sample := range samples {
		for _, uuid := range sample.uuids {
			if _, known := db.holders[uuid]; !known {
				db.holders[uuid] = nil
				uuids = append(uuids, uuid)
			}
		}
	}
	if len(uuids) == 0 {
		return nil
	}
	keys := db.columns(func(c *column) bool { return c.isKey && c.table.Readable })
	for some := range slices.Chunk(keys, keysAtOnce) {
		if err := catalog.Undoing(ctx, db.tx, "", func() error { return db.lookUpIn(ctx, some, uuids) }); err != nil {
			return err
		}
	}
	return nil
}

// lookupSources gives the UUIDs in $1, and their spellings for the keys that are text.
const lookupSources = `WITH uuids AS MATERIALIZED (SELECT unnest($1::text[]::uuid[]) AS uuid),
	spellings AS MATERIALIZED (SELECT uuid, unnest(ARRAY[uuid::text, upper(uuid::text)]) AS spelling FROM uuids) `

func (db *database) lookUpIn(ctx context.Context, keys []*column, uuids []string) error {
	queries := make([]string, len(keys))
	for i, key := range keys {
		// The value takes the key's type, so that the key's index serves.
		source, value := "spellings", "spelling"
		switch key.Base {
		case "uuid":
			source, value = "uuids", "uuid"
		case "character":
			value = "spelling::bpchar"
		}
		queries[i] = fmt.Sprintf("SELECT %d, uuid::text FROM %s WHERE %s IN (SELECT k.%s FROM %s k)",
			i, source, value, key.ident(), key.table.SQL())
	}
	var i int
	var uuid string
	// ForEachRow reports the query's error.
	rows, _ := db.tx.Query(ctx, lookupSources+strings.Join(queries, " UNION ALL "), uuids)
	_, err := pgx.ForEachRow(rows, []any{&i, &uuid}, func() error {
		db.holders[uuid] = append(db.holders[uuid], keys[i])
		return nil
	})
	return err
}

// tally counts the sampled values that are keys.
func (s *sample) tally(holders map[string][]*column) run.Evidence {
	e := run.Evidence{Column: s.column.String(), Sampled: s.size}
	tables := map[string]bool{}
	for _, uuid := range s.uuids {
		moving := 0
		for _, key := range holders[uuid] {
			if key.migrates() {
				moving++
				tables[key.table.String()] = true
			}
		}
		if moving > 0 {
			e.Migrating++
		}
		if moving < len(holders[uuid]) {
			e.Staying++
		}
	}
	e.Tables = slices.Sorted(maps.Keys(tables))
	return e
}

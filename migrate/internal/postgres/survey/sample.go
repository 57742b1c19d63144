package survey

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
)

const (
	sampleRows  = 1000
	sampleBytes = 4 << 20 // how much of a large table a sample reads
)

var (
	anyUUID   = regexp.MustCompile(uuidPattern)
	wholeUUID = regexp.MustCompile("^" + uuidPattern + "$")
)

type sample struct {
	column *column
	size   int
	uuids  []string // in lower case
}

// sample reads values from all over the table: a polymorphic column's first rows are often of one kind.
func (s *survey) sample(ctx context.Context, c *column) (*sample, error) {
	width := 40
	if c.isArray() || c.isJSON() {
		width = 4000
	}
	read := func(source, rest string) ([]string, error) {
		return s.texts(ctx, fmt.Sprintf(`SELECT left(%[1]s::text, %[2]d) FROM %[3]s %[4]s
			WHERE %[1]s::text COLLATE "C" NOT IN ('', '%[5]s') %[6]s LIMIT %[7]d`,
			c.ident(), width, c.table.SQL(), source, expr.ZeroUUID, rest, sampleRows))
	}
	percent := min(100, 100*sampleBytes/float64(max(c.table.Bytes, 1)))
	if c.table.Partitioned {
		percent = 1 // its size is in its partitions
	}
	values, err := read(fmt.Sprintf("TABLESAMPLE SYSTEM (%f) REPEATABLE (0)", percent), "ORDER BY hashtid(ctid)")
	if err == nil && percent < 100 && len(values) < sampleRows/10 {
		values, err = read("", "") // a sparse column
	}
	result := &sample{column: c}
	for _, value := range values {
		value = strings.ToLower(value)
		if width > 40 {
			result.uuids = append(result.uuids, anyUUID.FindAllString(value, 5)...)
			result.size = len(result.uuids)
			continue
		}
		result.size++
		if wholeUUID.MatchString(value) {
			result.uuids = append(result.uuids, value)
		}
	}
	return result, err
}

// lookUp returns, for each sampled UUID, the keys that hold it.
func (s *survey) lookUp(ctx context.Context, samples []*sample) (map[string][]*column, error) {
	holders := map[string][]*column{}
	for _, sample := range samples {
		for _, uuid := range sample.uuids {
			holders[uuid] = nil
		}
	}
	keys := s.columns(func(c *column) bool { return c.Owns && c.table.Readable })
	if len(holders) == 0 || len(keys) == 0 {
		return holders, nil
	}
	arms := make([]string, len(keys))
	for i, key := range keys {
		source, value := "uuids", "v"
		if key.Base != "uuid" {
			source = "spellings"
			value = map[bool]string{true: "spelt::bpchar", false: "spelt"}[key.Base == "character"]
		}
		arms[i] = fmt.Sprintf("SELECT %d, v::text FROM %s WHERE %s IN (SELECT k.%s FROM %s k)", i, source, value, key.ident(), key.table.SQL())
	}
	rows, _ := s.tx.Query(ctx, `WITH uuids AS MATERIALIZED (SELECT unnest($1::text[]::uuid[]) AS v),
		spellings AS MATERIALIZED (SELECT v, unnest(ARRAY[v::text, upper(v::text)]) AS spelt FROM uuids) `+
		strings.Join(arms, " UNION ALL "), slices.Collect(maps.Keys(holders)))
	var i int
	var uuid string
	_, err := pgx.ForEachRow(rows, []any{&i, &uuid}, func() error {
		holders[uuid] = append(holders[uuid], keys[i])
		return nil
	})
	return holders, err
}

func (s *sample) tally(holders map[string][]*column) Evidence {
	e := Evidence{Column: s.column.String(), Sampled: s.size}
	tables := map[string]bool{}
	for _, uuid := range s.uuids {
		var moving, staying int
		for _, key := range holders[uuid] {
			if key.fate == migrates {
				moving, tables[key.table.String()] = 1, true
			} else {
				staying = 1
			}
		}
		e.Migrating += moving
		e.Staying += staying
	}
	e.Tables = slices.Sorted(maps.Keys(tables))
	return e
}

package survey

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
	"github.com/snowkey-go/snowkey/sqltype"
)

const sampleSize = 1000

// sample is some of a column's values.
type sample struct {
	column *column
	size   int
	isJSON bool
	// uuids are those of them that are UUIDs, as 32 hexadecimal digits in upper case.
	uuids []string
	// order is the byte order in which a binary column's values are most often keys.
	order    model.Form
	evidence run.Evidence
}

// sample reads some values of each column, and looks them up among the keys.
func (s *survey) sample(ctx context.Context, columns []*column) ([]*sample, error) {
	var samples []*sample
	wanted := map[string]bool{}
	for _, c := range columns {
		one, err := s.sampleColumn(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("sample %s: %w", c, err)
		}
		samples = append(samples, one)
		for _, uuid := range one.uuids {
			wanted[uuid] = true
			if c.isBinary() {
				wanted[unswap(uuid)] = true
			}
		}
	}
	holders, err := s.findHolders(ctx, slices.Sorted(maps.Keys(wanted)))
	if err != nil {
		return nil, fmt.Errorf("look sampled values up among the keys: %w", err)
	}
	for _, one := range samples {
		one.order, one.evidence = model.Standard, one.tally(holders, func(uuid string) string { return uuid })
		if swapped := one.tally(holders, unswap); one.column.isBinary() && swapped.Migrating > one.evidence.Migrating {
			one.order, one.evidence = model.Swapped, swapped
		}
	}
	return samples, nil
}

func unswap(digits string) string { return digits[8:16] + digits[4:8] + digits[:4] + digits[16:] }

var uuidInText = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

func (s *survey) sampleColumn(ctx context.Context, c *column) (*sample, error) {
	values, err := s.conn.Texts(ctx, sampleSQL(c))
	one := &sample{column: c, size: len(values)}
	var inJSON []string
	for _, value := range values {
		// This takes any spelling, so that a column of keys in another one is found, and then refused.
		key, _ := sqltype.ParseKey(strings.TrimSpace(value))
		if uuid, ok := key.UUID(); ok {
			one.uuids = append(one.uuids, digits(uuid))
		} else if strings.ContainsAny(value[:1], `{["`) {
			inJSON = append(inJSON, uuidInText.FindAllString(value, 5)...)
		}
	}
	if one.isJSON = c.Base == "json" || len(inJSON) > 0 && len(one.uuids) == 0; one.isJSON {
		one.size, one.uuids = len(inJSON), nil
		for _, uuid := range inJSON {
			one.uuids = append(one.uuids, digits(uuid))
		}
	}
	return one, err
}

func digits(uuid string) string { return strings.ToUpper(strings.ReplaceAll(uuid, "-", "")) }

// sampleSQL takes values from both ends of the table, since a column's use may have changed over time.
func sampleSQL(c *column) string {
	text := "LEFT(CAST(" + c.sql() + " AS char), 1000)"
	if c.isBinary() {
		text = "HEX(" + c.sql() + ")"
	}
	isFilled := fmt.Sprintf(" WHERE LENGTH(%[1]s) > 0 AND %[1]s NOT IN ('00000000-0000-0000-0000-000000000000', '%s')",
		text, strings.Repeat("0", 32))
	if len(c.table.PrimaryKey) == 0 {
		return fmt.Sprint("SELECT ", text, c.table.from(), isFilled, " LIMIT ", sampleSize)
	}
	key := func(direction string) string {
		return model.Join(c.table.PrimaryKey, ", ", func(name string) string { return "o." + model.Ident(name) + direction })
	}
	// The key's hash keeps a row that both ends reach from counting twice.
	end := func(direction string) string {
		return fmt.Sprintf("(SELECT %s AS sampled, CRC32(CONCAT_WS(',', %s)) AS hash%s%s ORDER BY %s LIMIT %d)",
			text, model.Join(c.table.PrimaryKey, ", ", func(name string) string { return "HEX(o." + model.Ident(name) + ")" }),
			c.table.from(), isFilled, key(direction), sampleSize/2)
	}
	return "SELECT sampled FROM (" + end("") + " UNION " + end(" DESC") + ") ends"
}

// findHolders returns, for each UUID, the keys that have it.
func (s *survey) findHolders(ctx context.Context, uuids []string) (map[string][]*column, error) {
	holders := map[string][]*column{}
	for _, key := range s.columns(func(c *column) bool { return c.isKey }) {
		for batch := range slices.Chunk(uuids, sampleSize) {
			query := fmt.Sprintf("SELECT DISTINCT HEX(%s)%s WHERE %s IN (%s)", key.uuids().Bytes(key.sql()), key.table.from(),
				key.sql(), model.Join(batch, ", ", key.literals))
			found, err := s.conn.Texts(ctx, query)
			if err != nil {
				return nil, err
			}
			for _, uuid := range found {
				holders[uuid] = append(holders[uuid], key)
			}
		}
	}
	return holders, nil
}

// literals returns the values that stand for a UUID in a key.
func (c *column) literals(digits string) string {
	bytes, _ := hex.DecodeString(digits) // The digits were checked when they were sampled.
	text := fmt.Sprintf("'%x-%x-%x-%x-%x'", bytes[:4], bytes[4:6], bytes[6:8], bytes[8:10], bytes[10:])
	switch c.form() {
	case model.Standard:
		return "X'" + digits + "'"
	case model.Swapped:
		return "X'" + digits[12:16] + digits[8:12] + digits[:8] + digits[16:] + "'"
	case model.Native:
		return text
	default:
		return text + ", " + strings.ToUpper(text)
	}
}

func (one *sample) tally(holders map[string][]*column, inOrder func(string) string) run.Evidence {
	e := run.Evidence{Column: one.column.String(), Sampled: one.size}
	for _, uuid := range one.uuids {
		keys := holders[inOrder(uuid)]
		moving := model.Filter(keys, func(key *column) bool { return key.migrates })
		for _, key := range moving {
			e.Tables = run.Union(e.Tables, []string{key.table.Name})
		}
		if len(moving) > 0 {
			e.Migrating++
		}
		if len(moving) < len(keys) {
			e.Staying++
		}
	}
	e.Outcome = e.Judge()
	return e
}

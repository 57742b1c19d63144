package survey

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var (
	arrayOfKeys = kind{
		"array_of_keys", "Move its keys to a join table first, or keep them as UUIDs and look them up by legacy_uuid.",
	}
	partitionArray = kind{
		"partition_array",
		"Insert through the partitioned table, or give every partition its defaults, as LIKE ... INCLUDING DEFAULTS does.",
	}
)

// emptyArray matches the one default that an array can have in both shapes.
var emptyArray = regexp.MustCompile(`^\(*('\{\}'|ARRAY\[\])` + anyCasts)

// checkArray refuses an array column that cannot become an array of bigints.
func (s *survey) checkArray(c *column) {
	switch {
	case c.identifies() || len(c.parents) > 0:
		s.block(arrayOfKeys, c.String(), "is an array that is a primary or a foreign key as a whole", leaveOut(c))
	case !c.planned.IsArray():
		s.block(arrayOfKeys, c.String(), "has the type "+c.Type+", whose elements are arrays too", leaveOut(c))
	case c.planned.HasDefault && !emptyArray.MatchString(c.Default):
		s.block(fixedDefault, c.String(), "has the default "+c.Default+", which has no bigint counterpart")
	case c.planned.HasDefault && c.table.Partitioned:
		// The sync trigger tells a written NULL from a written empty array by the other column's default.
		s.warn(partitionArray, c.String(),
			"takes an empty array for NULL if that is inserted straight into a partition that lacks the column's default")
	}
}

// checkElements is checkBlanks and checkText for an array column.
func (s *survey) checkElements(ctx context.Context, c, zeroKey *column) error {
	element := c.planned.Element()
	elements := fmt.Sprintf("unnest(%s) snowkey_element", c.ident())
	isBlank := expr.IsBlank(element, "snowkey_element")
	n, err := s.count(ctx, c.table, "EXISTS (SELECT FROM "+elements+" WHERE "+isBlank+")")
	if err != nil {
		return err
	}
	s.warnOfBlanks(c, zeroKey, n)
	if element.Kind != model.TextKind {
		return nil
	}

	isOdd := fmt.Sprintf(`snowkey_element::text COLLATE "C" !~ '^%s$'`, uuidPattern)
	if element.Blank {
		isOdd += " AND NOT " + isBlank
	}
	examples, err := s.read(ctx, fmt.Sprintf(
		"SELECT quote_literal(left(snowkey_element, %d)) FROM %s, %s WHERE %s LIMIT 3",
		scalarWidth, c.table.SQL(), elements, isOdd))
	if err != nil {
		return fmt.Errorf("read %s: %w", c, err)
	}
	s.judgeText(c, examples)
	return nil
}

// elementType returns the built-in type of the column, or of its elements if it is an array.
func (c *column) elementType() string { return strings.TrimRight(c.Base, "[]") }

// elementsPerRow bounds how much of one array a sample reads.
const elementsPerRow = 50

// sampled says how a sample reaches the column's values, or its elements if it is an array. The join
// follows the table in FROM, and the order is a shuffle.
func (c *column) sampled() (join, value, order string) {
	if !c.isArray() && c.Base != "bigint[]" {
		return "", c.ident(), "hashtid(ctid)"
	}
	join = fmt.Sprintf(", unnest(%s[:%d]) WITH ORDINALITY snowkey_elements (snowkey_element, snowkey_place)",
		c.ident(), elementsPerRow)
	return join, "snowkey_element", "hashtidextended(ctid, snowkey_place)"
}

package catalog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// Definition is a table's CREATE TABLE statement, as the server prints it.
type Definition string

// Define returns a table's definition.
func Define(ctx context.Context, c *conn.Conn, database, table string) (Definition, error) {
	var name string
	var d Definition
	if err := c.Scan(ctx, "SHOW CREATE TABLE "+model.Ident(database, table), &name, &d); err != nil {
		return "", fmt.Errorf("read the definition of %s.%s: %w", database, table, err)
	}
	return d, nil
}

var nextNumber = regexp.MustCompile(`(?m)(^\) ENGINE=\w+) AUTO_INCREMENT=\d+`)

// Fingerprint returns a hash that changes when the definition does.
func (d Definition) Fingerprint() string {
	sum := sha256.Sum256([]byte(nextNumber.ReplaceAllString(string(d), "$1")))
	return fmt.Sprintf("%x", sum[:12])
}

// Parts returns the columns, indexes and constraints, which the server prints on a line each.
func (d Definition) Parts() []string {
	body, _, _ := strings.Cut(string(d), "\n)")
	var parts []string
	for _, line := range strings.Split(body, "\n  ")[1:] {
		parts = append(parts, strings.TrimSuffix(line, ","))
	}
	return parts
}

// Options returns what follows the parts: the engine, the partitions and the like.
func (d Definition) Options() string {
	_, options, _ := strings.Cut(string(d), "\n)")
	return options
}

// DatabaseOptions returns the character set and the like of the application's database, as SQL.
func DatabaseOptions(ctx context.Context, c *conn.Conn) (string, error) {
	var name, definition string
	if err := c.Scan(ctx, "SHOW CREATE DATABASE "+model.Ident(c.Database), &name, &definition); err != nil {
		return "", fmt.Errorf("read the definition of %s: %w", c.Database, err)
	}
	_, options, _ := strings.Cut(definition, model.Ident(name))
	return options, nil
}

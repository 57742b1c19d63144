package gormplugin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/internal/convention"
)

// Check compares models with the database, for a program to call at start-up.
// Its error has a line for every ID field whose column is missing or not a
// bigint, or whose tag still says uuid, and for every model that the plugin would
// refuse. It covers the references and join tables of the models' relations.
//
// It runs one query for each table, under db's context, and changes nothing.
func Check(db *gorm.DB, models ...any) error {
	if db == nil || len(models) == 0 {
		return errors.New("gormplugin: Check needs a database and the models to check, such as Check(db, &User{})")
	}
	c := checker{db: db, types: map[string]map[string]string{}}
	for _, value := range models {
		stmt := &gorm.Statement{DB: db}
		if err := stmt.Parse(value); err != nil {
			c.report(fmt.Errorf("%T: %w", value, err))
			continue
		}
		c.checkModel(stmt.Schema)
	}
	return errors.Join(c.faults...)
}

type checker struct {
	db     *gorm.DB
	types  map[string]map[string]string // by table and column; nil for a table that could not be read
	faults []error
}

// report adds a fault once, though a model and its owner may both come upon it.
func (c *checker) report(err error) {
	err = fmt.Errorf("gormplugin: %w", err)
	if !slices.ContainsFunc(c.faults, func(other error) bool { return other.Error() == err.Error() }) {
		c.faults = append(c.faults, err)
	}
}

func (c *checker) checkModel(model *schema.Schema) {
	for _, name := range model.DBNames {
		field := model.FieldsByDBName[name]
		if err := checkTag(field, field.Tag.Get(tagKey)); err != nil {
			c.report(fmt.Errorf("%s: %w", model.Name, err))
		} else if isIDField(field) {
			c.checkField(field, false)
		}
	}
	for relation, ref := range referencesToIDs(model) {
		if err := checkReference(relation, ref); err != nil {
			c.report(fmt.Errorf("%s: %w", model.Name, err))
		}
		// Some of a polymorphic reference's owners may have keys that are no numbers.
		mayBeText := relation.Polymorphic != nil && isText(ref.ForeignKey)
		c.checkField(ref.ForeignKey, mayBeText)
	}
}

func (c *checker) checkField(field *schema.Field, mayBeText bool) {
	// A join table that GORM made up has no name, and its tags are copies of its keys'.
	if field.Schema.ModelType.Name() != "" {
		c.checkGORMTag(field)
	}
	c.checkColumn(field, mayBeText)
}

func (c *checker) checkGORMTag(field *schema.Field) {
	for _, setting := range []string{"type", "default"} {
		value := field.TagSettings[strings.ToUpper(setting)]
		if strings.Contains(strings.ToLower(value), "uuid") {
			c.report(fmt.Errorf("%s holds an ID, but its gorm tag says %s:%s; remove that",
				fieldName(field), setting, value))
		}
	}
}

func (c *checker) checkColumn(field *schema.Field, mayBeText bool) {
	types := c.columnTypes(field.Schema.Table)
	if types == nil {
		return
	}
	column := field.Schema.Table + "." + field.DBName
	switch dataType, exists := types[strings.ToLower(field.DBName)]; {
	case !exists:
		c.report(fmt.Errorf("%s holds an ID, but there is no column %s; add it as a bigint", fieldName(field), column))
	case c.isBigint(dataType), mayBeText && isTextType(dataType):
	default:
		c.report(fmt.Errorf("%s holds an ID, but the column %s is %s, not bigint; run `snowkey migrate`, "+
			"or during a migration connect %s", fieldName(field), column, dataType, c.wayToBigints()))
	}
}

func (c *checker) wayToBigints() string {
	if c.db.Name() == mysql {
		return "to the database <name>" + convention.BigintSuffix
	}
	return "with search_path=public_bigint,public"
}

func (c *checker) columnTypes(table string) map[string]string {
	if types, known := c.types[table]; known {
		return types
	}
	types, err := c.readColumnTypes(table)
	if err != nil {
		c.report(fmt.Errorf("cannot read the columns of %s: %w", table, err))
	}
	c.types[table] = types
	return types
}

// readColumnTypes returns the names and types of a table's columns, in lower case.
func (c *checker) readColumnTypes(table string) (map[string]string, error) {
	q := newQuery(&gorm.Statement{DB: c.db, ConnPool: c.db.Statement.ConnPool, Context: c.db.Statement.Context})
	read := probeColumnTypes
	if c.db.Name() == postgres {
		// Its driver would cache a probe, which fails once a migration changes the columns.
		read = readPostgresColumnTypes
	}
	found, err := read(q, q.Quote(table))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errors.New("there is no such table on the search path")
	}
	types := map[string]string{}
	for name, dataType := range found {
		types[strings.ToLower(name)] = strings.ToLower(dataType)
	}
	return types, nil
}

// probeColumnTypes learns a table's columns from a query that finds no row.
func probeColumnTypes(q query, table string) (map[string]string, error) {
	rows, err := q.ConnPool.QueryContext(q.Context, "SELECT * FROM "+table+" WHERE 1 = 0")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.ColumnTypes()
	types := map[string]string{}
	for _, column := range columns {
		types[column.Name()] = column.DatabaseTypeName()
	}
	return types, errors.Join(err, rows.Err())
}

func (c *checker) isBigint(dataType string) bool {
	if c.db.Name() == sqlite {
		return strings.Contains(dataType, "int") // each such column holds 64 bits
	}
	return dataType == "int8" || dataType == "bigint" || dataType == "unsigned bigint"
}

func isTextType(dataType string) bool {
	return strings.Contains(dataType, "text") || strings.Contains(dataType, "char")
}

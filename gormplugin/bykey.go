package gormplugin

import (
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// ByKey is a scope that finds a row by its ID or its legacy UUID, whichever
// key holds. The zero Key finds nothing.
//
//	db.Scopes(gormplugin.ByKey(key)).First(&user)
//
// If the model's key is opaque, its ID is the sealed UUID. A number then finds
// nothing, because a client could have guessed it.
func ByKey(key sqltype.Key) func(*gorm.DB) *gorm.DB {
	return func(db *gorm.DB) *gorm.DB { return db.Where(keyCondition{key}) }
}

// keyCondition takes its form only when the SQL is built. A scope runs before
// GORM has read the model, and so cannot know the type of its key.
type keyCondition struct{ key sqltype.Key }

func (c keyCondition) Build(builder clause.Builder) {
	stmt, ok := builder.(*gorm.Statement)
	if ok && hasOpaqueKey(stmt) {
		c.sealed(builder).Build(builder)
	} else if id, isID := c.key.ID(); isID {
		clause.Eq{Column: clause.PrimaryColumn, Value: id}.Build(builder)
	} else {
		c.legacy().Build(builder)
	}
}

func hasOpaqueKey(stmt *gorm.Statement) bool {
	if stmt.Schema == nil {
		return false
	}
	key := stmt.Schema.PrioritizedPrimaryField
	return key != nil && isOpaque(key.FieldType)
}

// sealed matches the row whose sealed or legacy UUID the key is.
func (c keyCondition) sealed(builder clause.Builder) clause.Expression {
	id, err := opaque.Parse(c.key.String())
	if err == nil && id != (opaque.ID{}) { // the nil UUID may have been an old row's key
		return clause.Eq{Column: clause.PrimaryColumn, Value: id}
	}
	if errors.Is(err, opaque.ErrNoKey) {
		_ = builder.AddError(fmt.Errorf("gormplugin: ByKey: %w", err))
	}
	return c.legacy()
}

// legacy matches the row that had the key as its UUID before the migration.
func (c keyCondition) legacy() clause.Expression {
	uuid, ok := c.key.UUID()
	if !ok {
		return clause.Expr{SQL: "1 = 0"}
	}
	// A text key kept its letter case, and lower() would not use the index.
	return clause.IN{
		Column: clause.Column{Table: clause.CurrentTable, Name: convention.LegacyColumn},
		Values: []any{uuid, strings.ToUpper(uuid), c.key.String()},
	}
}

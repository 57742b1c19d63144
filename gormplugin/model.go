package gormplugin

import (
	"time"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Model is [gorm.Model] with a Snowflake key. Embed it in its place.
type Model struct {
	ID        sqltype.ID `gorm:"primaryKey"`
	CreatedAt time.Time
	UpdatedAt time.Time
	DeletedAt gorm.DeletedAt `gorm:"index"`
}

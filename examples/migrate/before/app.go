// Package before is a GORM application on UUID keys.
package before

import (
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
)

// Customer has many orders.
type Customer struct {
	ID        uuid.UUID `gorm:"type:uuid;default:gen_random_uuid()"`
	Name      string    `gorm:"unique"`
	CreatedAt time.Time
	Orders    []Order
}

// Order belongs to a customer.
type Order struct {
	ID         uuid.UUID `gorm:"type:uuid;default:gen_random_uuid()"`
	CustomerID uuid.UUID `gorm:"type:uuid;not null;index"`
	Item       string
	CreatedAt  time.Time
}

// Buy adds a customer with one order.
func Buy(db *gorm.DB, name string) error {
	return db.Create(&Customer{Name: name, Orders: []Order{{Item: "for " + name}}}).Error
}

// Package after is the same application on Snowflake keys.
package after

import (
	"time"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Customer has many orders. Legacy keeps its old links working.
type Customer struct {
	ID sqltype.ID
	gormplugin.Legacy
	Name      string `gorm:"unique"`
	CreatedAt time.Time
	Orders    []Order
}

// Order belongs to a customer.
type Order struct {
	ID         sqltype.ID
	CustomerID sqltype.ID `gorm:"not null;index"`
	Item       string
	CreatedAt  time.Time
}

// Buy adds a customer with one order.
func Buy(db *gorm.DB, name string) error {
	return db.Create(&Customer{Name: name, Orders: []Order{{Item: "for " + name}}}).Error
}

// Find returns the customer that a URL names, by ID or by old UUID.
func Find(db *gorm.DB, segment string) (Customer, error) {
	var customer Customer
	key, err := sqltype.ParseKey(segment)
	if err == nil {
		err = db.Scopes(gormplugin.ByKey(key)).Preload("Orders").First(&customer).Error
	}
	return customer, err
}

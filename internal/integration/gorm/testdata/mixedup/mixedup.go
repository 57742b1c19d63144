// Package mixedup must not compile: it takes one entity's key for another's.
package mixedup

import "github.com/snowkey-go/snowkey/opaque"

type (
	UserID  struct{ opaque.ID }
	OrderID struct{ opaque.ID }
)

type Order struct {
	ID     OrderID
	UserID UserID
}

func cancel(OrderID) {}

func mistakes(order Order) bool {
	_ = Order{UserID: order.ID}
	cancel(order.UserID)
	return order.ID == order.UserID
}

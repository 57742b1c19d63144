// Package after is the same service on Snowflake keys.
package after

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"time"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/examples/migrate/token"
	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/opaque"
)

// Customer has many orders.
type Customer struct {
	ID        opaque.ID `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	Orders    []Order   `json:"orders"`
}

// Order belongs to a customer, and may replace an earlier one.
type Order struct {
	ID         opaque.ID  `json:"id"`
	CustomerID opaque.ID  `json:"customer_id" gorm:"not null;index"`
	ReplacesID *opaque.ID `json:"replaces_id"`
	Replaces   *Order     `json:"-"`
	Note       string     `json:"note"`
	CreatedAt  time.Time  `json:"created_at"`
}

type app struct {
	db     *gorm.DB
	tokens token.Signer
	bridge *bridge.Bridge
}

// New returns the service, which runs until ctx ends.
func New(ctx context.Context, db *gorm.DB, tokens token.Signer) (http.Handler, error) {
	b, err := useSnowkey(ctx, db)
	if err != nil {
		return nil, err
	}
	a := &app{db: db, tokens: tokens, bridge: b}
	mux := http.NewServeMux()
	mux.Handle("POST /customers", endpoint(a.signUp))
	mux.Handle("GET /me", endpoint(a.showCustomer))
	mux.Handle("POST /orders", endpoint(a.placeOrder))
	mux.Handle("GET /orders/{id}", endpoint(a.showOrder))
	return b.Wrap(mux), nil
}

func useSnowkey(ctx context.Context, db *gorm.DB) (*bridge.Bridge, error) {
	if err := opaque.SetKeys(os.Getenv("SNOWKEY_KEYS")); err != nil {
		return nil, err
	}
	sqlDB, err := db.DB()
	if err != nil {
		return nil, err
	}
	gen, err := lease.Open(ctx, sqlDB)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = gen.Close(context.Background()) })
	if err := db.Use(gormplugin.New(gen)); err != nil {
		return nil, err
	}
	return bridge.Open(ctx, sqlDB)
}

func (a *app) signUp(_ http.Header, r *http.Request) (any, error) {
	customer := Customer{Name: r.FormValue("name")}
	if err := a.db.Create(&customer).Error; err != nil {
		return nil, err
	}
	subject, err := a.bridge.Format(r.Context(), customer.ID)
	return a.tokens.Sign(subject), err
}

// caller returns the customer whom the request's token names.
func (a *app) caller(r *http.Request) (opaque.ID, error) {
	subject, err := a.tokens.Subject(r)
	if err != nil {
		return opaque.ID{}, err
	}
	return a.bridge.Parse(r.Context(), subject)
}

func (a *app) showCustomer(_ http.Header, r *http.Request) (any, error) {
	id, err := a.caller(r)
	if err != nil {
		return nil, err
	}
	oldestFirst := func(db *gorm.DB) *gorm.DB { return db.Order("created_at") }
	var customer Customer
	err = a.db.Preload("Orders", oldestFirst).Take(&customer, "id = ?", id).Error
	return customer, err
}

func (a *app) placeOrder(header http.Header, r *http.Request) (any, error) {
	customerID, err := a.caller(r)
	if err != nil {
		return nil, err
	}
	var sent Order
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		return nil, err
	}
	order := Order{CustomerID: customerID, ReplacesID: sent.ReplacesID, Note: sent.Note}
	if err := a.db.Create(&order).Error; err != nil {
		return nil, err
	}
	header.Set("Location", "/orders/"+order.ID.String())
	return order, nil
}

func (a *app) showOrder(_ http.Header, r *http.Request) (any, error) {
	customerID, err := a.caller(r)
	if err != nil {
		return nil, err
	}
	id, err := opaque.Parse(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	var order Order
	err = a.db.Take(&order, "id = ? AND customer_id = ?", id, customerID).Error
	return order, err
}

// An endpoint answers with JSON. To stay short, it has one status for every error.
type endpoint func(http.Header, *http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := e(w.Header(), r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result)
}

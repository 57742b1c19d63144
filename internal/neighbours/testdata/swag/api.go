// Package api is what TestSwag has swag describe.
//
// @title test
package api

import (
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type Post struct {
	Old      uuid.UUID       `json:"old"`
	Number   sqltype.ID      `json:"number"`
	Null     sqltype.NullID  `json:"null"`
	User     fixture.UserID  `json:"user"`
	Sealed   opaque.ID       `json:"sealed"`
	Pointer  *opaque.ID      `json:"pointer"`
	Nullable opaque.NullID   `json:"nullable"`
	Order    fixture.OrderID `json:"order"`
	List     []opaque.ID     `json:"list"`
	Tagged   opaque.ID       `json:"tagged" swaggertype:"string" format:"uuid"`
}

// @Success 200 {object} Post
// @Router /posts [get]
func GetPost() {}

// Package keys has key types for gqlgen, which does not see the methods of an
// embedded field. Without these, the code that it generates does not compile.
package keys

import (
	"io"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type UserID struct{ sqltype.ID }

func (id UserID) MarshalGQL(w io.Writer)    { id.ID.MarshalGQL(w) }
func (id *UserID) UnmarshalGQL(v any) error { return id.ID.UnmarshalGQL(v) }

type OrderID struct{ opaque.ID }

func (id OrderID) MarshalGQL(w io.Writer)    { id.ID.MarshalGQL(w) }
func (id *OrderID) UnmarshalGQL(v any) error { return id.ID.UnmarshalGQL(v) }

package neighbours

import (
	"net/http"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"
	"github.com/go-playground/validator/v10"
	"github.com/google/uuid"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type required[T any] struct {
	ID T `form:"id" binding:"required" validate:"required"`
}

// wantRequired checks that the rule passes a set value, and refuses the zero one.
func wantRequired[T any](t *testing.T, v *validator.Validate, set T) {
	t.Helper()
	Check(t, v.Struct(required[T]{set}))
	ErrorSays(t, v.Struct(required[T]{}), "failed on the 'required' tag")
}

func TestRequiredRefusesAnUnsetID(t *testing.T) {
	v := validator.New()
	wantRequired(t, v, uuid.MustParse(Sealed))
	wantRequired(t, v, Opaque)
	wantRequired(t, v, &Opaque)
	wantRequired(t, v, []opaque.ID{Opaque})
	wantRequired(t, v, Number)
}

// requireStructs applies the option to Gin's validator until the test ends.
func requireStructs(t *testing.T) {
	v := binding.Validator.Engine().(*validator.Validate)
	before := *v
	t.Cleanup(func() { *v = before })
	validator.WithRequiredStructEnabled()(v)
}

// Key has no ValidatorValue, because a rule of the user's own would then get
// something other than the Key that it gets today.
func TestGinRefusesAnUnsetKey(t *testing.T) {
	requireStructs(t)
	router := gin.New()
	router.POST("/", func(c *gin.Context) {
		var in required[sqltype.Key]
		if c.BindQuery(&in) == nil {
			c.String(http.StatusOK, in.ID.String())
		}
	})
	status, _ := post(router, "/", "")
	Equal(t, "status", status, http.StatusBadRequest)
	wantAnswer(t, router, "/?id="+Decimal, "", Decimal)
	wantAnswer(t, router, "/?id="+OldUUID, "", OldUUID)
}

func TestRequiredOnAStructNeedsAnOption(t *testing.T) {
	v := binding.Validator.Engine().(*validator.Validate)
	Check(t, v.Struct(required[uuid.NullUUID]{}))
	Check(t, v.Struct(required[opaque.NullID]{}))
	Check(t, v.Struct(required[sqltype.NullID]{}))
	Check(t, v.Struct(required[UserID]{}))
	Check(t, v.Struct(required[OrderID]{}))
	Check(t, v.Struct(required[sqltype.Key]{}))

	requireStructs(t)
	wantRequired(t, v, opaque.NullID{ID: Opaque, Valid: true})
	wantRequired(t, v, sqltype.NullID{ID: Number, Valid: true})
	wantRequired(t, v, UserID{ID: Number})
	wantRequired(t, v, OrderID{ID: Opaque})
	for _, text := range []string{Decimal, "0", OldUUID} {
		wantRequired(t, v, Must(sqltype.ParseKey(text)))
	}
}

func TestUUIDRulesTreatOpaqueAsUUID(t *testing.T) {
	type ruled[T any] struct {
		Plain    T   `validate:"required,uuid"`
		Version  T   `validate:"uuid4"`
		Optional T   `validate:"omitempty,uuid4"`
		Pointer  *T  `validate:"omitempty,uuid"`
		List     []T `validate:"unique,dive,required,uuid"`
	}
	v := validator.New()
	old, order := uuid.MustParse(Sealed), OrderID{ID: Opaque}
	Check(t, v.Struct(ruled[uuid.UUID]{Plain: old, Version: old, Pointer: &old, List: []uuid.UUID{old}}))
	Check(t, v.Struct(ruled[opaque.ID]{Plain: Opaque, Version: Opaque, Pointer: &Opaque, List: []opaque.ID{Opaque}}))
	Check(t, v.Struct(ruled[OrderID]{Plain: order, Version: order, Pointer: &order, List: []OrderID{order}}))

	// The nil UUID has no version.
	ErrorSays(t, v.Var(uuid.UUID{}, "uuid4"), "'uuid4' tag")
	ErrorSays(t, v.Var(opaque.ID{}, "uuid4"), "'uuid4' tag")

	// Neither nullable type has a String method for the rule to read.
	type nullable[T any] struct {
		ID T `validate:"uuid"`
	}
	ErrorSays(t, v.Struct(nullable[uuid.NullUUID]{uuid.NullUUID{UUID: old, Valid: true}}), "'uuid' tag")
	ErrorSays(t, v.Struct(nullable[opaque.NullID]{opaque.NullID{ID: Opaque, Valid: true}}), "'uuid' tag")

	ErrorSays(t, v.Var(Number, "uuid"), "'uuid' tag")
}

package neighbours

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
)

// go-toml calls no method before it fills an array, so only the ID's mask stops this.
func TestTOMLCannotNameARowByItsNumber(t *testing.T) {
	bind := func(method func(*gin.Context, any) error) (opaque.ID, error) {
		c, _ := gin.CreateTestContext(httptest.NewRecorder())
		c.Request = httptest.NewRequest(http.MethodPost, "/", strings.NewReader("Key = [0, 0, 0, 0, 0, 0, 0, 7]"))
		c.Request.Header.Set("Content-Type", "application/toml")
		var in holder[opaque.ID]
		err := method(c, &in)
		return in.Key, err
	}
	Equal(t, "ShouldBind gave the row 7", Must(bind((*gin.Context).ShouldBind)) == opaque.Of(7), false)
	_, err := bind((*gin.Context).ShouldBindJSON)
	ErrorSays(t, err, "invalid character")
}

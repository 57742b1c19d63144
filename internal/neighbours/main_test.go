package neighbours

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
)

func TestMain(m *testing.M) {
	gin.SetMode(gin.TestMode)
	Main(m)
}

// post sends a JSON body to handler, and returns the answer's status and body.
func post(handler http.Handler, target, body string) (int, string) {
	request := httptest.NewRequest(http.MethodPost, target, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer.Code, strings.TrimSpace(answer.Body.String())
}

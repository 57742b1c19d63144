package neighbours

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/gin-gonic/gin"
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// parameters has an ID in each place of a URL, with the tags of every router.
type parameters[ID, NullID any] struct {
	Path     ID     `json:"path" uri:"id" param:"id"`
	Query    ID     `json:"query" form:"query" query:"query"`
	Pointer  *ID    `json:"pointer" form:"pointer" query:"pointer"`
	List     []ID   `json:"list" form:"list" query:"list"`
	Nullable NullID `json:"nullable" form:"nullable" query:"nullable"`
}

// body has an ID in each shape that JSON can hold.
type body[ID, NullID any] struct {
	Plain    ID     `json:"plain"`
	Pointer  *ID    `json:"pointer"`
	List     []ID   `json:"list"`
	Nullable NullID `json:"nullable"`
}

// Each router answers with what it has bound.

func ginRouter[ID, NullID any]() http.Handler {
	router := gin.New()
	router.POST("/url/:id", func(c *gin.Context) {
		var in parameters[ID, NullID]
		if c.BindUri(&in) == nil && c.BindQuery(&in) == nil {
			c.JSON(http.StatusOK, in)
		}
	})
	router.POST("/body", func(c *gin.Context) {
		var in body[ID, NullID]
		if c.BindJSON(&in) == nil {
			c.JSON(http.StatusOK, in)
		}
	})
	return router
}

func echoRouter[ID, NullID any]() http.Handler {
	router := echo.New()
	router.POST("/url/:id", func(c echo.Context) error {
		var in parameters[ID, NullID]
		if err := c.Bind(&in); err != nil {
			return err
		}
		if err := new(echo.DefaultBinder).BindQueryParams(c, &in); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, in)
	})
	router.POST("/body", func(c echo.Context) error {
		var in body[ID, NullID]
		if err := c.Bind(&in); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, in)
	})
	return router
}

// withBody is huma's form of a request or an answer that has only a body.
type withBody[T any] struct{ Body T }

func humaRouter[ID, NullID any]() http.Handler {
	router := http.NewServeMux()
	config := huma.DefaultConfig("test", "1")
	config.CreateHooks = nil // they add a link to every answer
	api := humago.New(router, config)

	type request struct { // huma takes no pointer as a parameter
		Path     ID     `path:"id"`
		Query    ID     `query:"query"`
		Pointer  ID     `query:"pointer"`
		List     []ID   `query:"list,explode"`
		Nullable NullID `query:"nullable"`
	}
	type answer = withBody[parameters[ID, NullID]]
	huma.Post(api, "/url/{id}", func(_ context.Context, in *request) (*answer, error) {
		return &answer{parameters[ID, NullID]{in.Path, in.Query, &in.Pointer, in.List, in.Nullable}}, nil
	})
	type message = withBody[body[ID, NullID]]
	huma.Post(api, "/body", func(_ context.Context, in *message) (*message, error) { return in, nil })
	return router
}

// The templates have an @ for each ID.
const (
	urlTemplate   = "/url/@?query=@&pointer=@&list=@&list=@&nullable=@"
	urlAnswer     = `{"path":"@","query":"@","pointer":"@","list":["@","@"],"nullable":"@"}`
	bodyTemplate  = `{"plain":"@","pointer":"@","list":["@","@"],"nullable":"@"}`
	bodyWithNulls = `{"plain":"@","pointer":null,"list":[],"nullable":null}`
)

func fill(template, id string) string { return strings.ReplaceAll(template, "@", id) }

func wantAnswer(t *testing.T, router http.Handler, target, body, want string) {
	t.Helper()
	if status, got := post(router, target, body); status != http.StatusOK || got != want {
		t.Errorf("%s %s: got %d %s, want %s", target, body, status, got, want)
	}
}

// wantRefusals spoils each ID of a good request in turn.
func wantRefusals(t *testing.T, router http.Handler, good, bad string) {
	t.Helper()
	spoil := func(template string, n int) string {
		return fill(strings.Replace(strings.Replace(template, "@", good, n), "@", bad, 1), good)
	}
	wantRefusal := func(target, body string) {
		status, got := post(router, target, body)
		if status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
			t.Errorf("%s %s: got %d %s, want a refusal", target, body, status, got)
		}
	}
	for n := range strings.Count(urlTemplate, "@") {
		wantRefusal(spoil(urlTemplate, n), "")
	}
	for n := range strings.Count(bodyTemplate, "@") {
		wantRefusal("/body", spoil(bodyTemplate, n))
	}
}

func TestRoutersBindIDs(t *testing.T) {
	notUUIDs := []string{Decimal, "nonsense"}
	notSealed := []string{Decimal, "nonsense", OldUUID}
	notDecimal := []string{Sealed, "nonsense", "-1"}
	for name, tc := range map[string]struct {
		router http.Handler
		good   string
		bad    []string
	}{
		"gin/opaque.ID":   {ginRouter[opaque.ID, opaque.NullID](), Sealed, notSealed},
		"gin/OrderID":     {ginRouter[OrderID, opaque.NullID](), Sealed, notSealed},
		"gin/sqltype.ID":  {ginRouter[sqltype.ID, sqltype.NullID](), Decimal, notDecimal},
		"gin/UserID":      {ginRouter[UserID, sqltype.NullID](), Decimal, notDecimal},
		"echo/uuid.UUID":  {echoRouter[uuid.UUID, uuid.NullUUID](), Sealed, notUUIDs},
		"echo/opaque.ID":  {echoRouter[opaque.ID, opaque.NullID](), Sealed, notSealed},
		"echo/OrderID":    {echoRouter[OrderID, opaque.NullID](), Sealed, notSealed},
		"echo/sqltype.ID": {echoRouter[sqltype.ID, sqltype.NullID](), Decimal, notDecimal},
		"echo/UserID":     {echoRouter[UserID, sqltype.NullID](), Decimal, notDecimal},
		"huma/uuid.UUID":  {humaRouter[uuid.UUID, uuid.NullUUID](), Sealed, notUUIDs},
		"huma/opaque.ID":  {humaRouter[opaque.ID, opaque.NullID](), Sealed, notSealed},
		"huma/OrderID":    {humaRouter[OrderID, opaque.NullID](), Sealed, notSealed},
		"huma/UserID":     {humaRouter[UserID, sqltype.NullID](), Decimal, notDecimal},
	} {
		t.Run(name, func(t *testing.T) {
			wantAnswer(t, tc.router, fill(urlTemplate, tc.good), "", fill(urlAnswer, tc.good))
			wantAnswer(t, tc.router, "/body", fill(bodyTemplate, tc.good), fill(bodyTemplate, tc.good))
			if !strings.HasPrefix(name, "huma") { // see TestHumaNeedsToBeToldOfNull
				wantAnswer(t, tc.router, "/body", fill(bodyWithNulls, tc.good), fill(bodyWithNulls, tc.good))
			}
			for _, bad := range tc.bad {
				wantRefusals(t, tc.router, tc.good, bad)
			}
		})
	}
}

// Gin binds a uuid.UUID from a URL only with a parser tag, which ours need not have.
func TestGinParserTagStillWorks(t *testing.T) {
	router := gin.New()
	router.POST("/:id", func(c *gin.Context) {
		var in struct {
			Old uuid.UUID `uri:"id,parser=encoding.TextUnmarshaler"`
			New opaque.ID `uri:"id,parser=encoding.TextUnmarshaler"`
		}
		if c.BindUri(&in) == nil {
			c.JSON(http.StatusOK, in)
		}
	})
	wantAnswer(t, router, "/"+Sealed, "", fill(`{"Old":"@","New":"@"}`, Sealed))
}

// TestRoutersBindIDs shows the way round, with UserID.
func TestHumaRefusesASQLTypeIDInAURL(t *testing.T) {
	router := humaRouter[sqltype.ID, sqltype.NullID]()
	status, answer := post(router, "/url/"+Decimal, "")
	Equal(t, "status", status, http.StatusUnprocessableEntity)
	Contains(t, answer, "expected string")
	wantAnswer(t, router, "/body", fill(bodyTemplate, Decimal), fill(bodyTemplate, Decimal))
}

func TestHumaNeedsToBeToldOfNull(t *testing.T) {
	type tagged struct {
		Old     uuid.NullUUID  `json:"old" nullable:"true"`
		Pointer *opaque.ID     `json:"pointer" nullable:"true"`
		Sealed  opaque.NullID  `json:"sealed" nullable:"true"`
		Number  sqltype.NullID `json:"number" nullable:"true"`
	}
	router := http.NewServeMux()
	api := humago.New(router, huma.DefaultConfig("test", "1"))
	huma.Post(api, "/", func(_ context.Context, in *withBody[tagged]) (*withBody[tagged], error) { return in, nil })
	_, answer := post(router, "/", `{"old":null,"pointer":null,"sealed":null,"number":null}`)
	Contains(t, answer, `"old":null,"pointer":null,"sealed":null,"number":null`)

	for _, untagged := range []http.Handler{
		humaRouter[uuid.UUID, uuid.NullUUID](),
		humaRouter[opaque.ID, opaque.NullID](),
	} {
		_, answer := post(untagged, "/body", fill(bodyWithNulls, Sealed))
		Contains(t, answer, `"expected string","location":"body.nullable"`)
		Contains(t, answer, `"expected string","location":"body.pointer"`)
	}
}

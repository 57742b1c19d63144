package bridge

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
)

// Option configures [Open].
type Option func(*config) error

type config struct {
	exemptRoutes []func(*http.Request) bool
	exemptFields []string
	headers      []string // in canonical form
	maxBody      int64
	maxUUIDs     int
	cacheSize    int
	sealedOutput bool
	log          *slog.Logger
}

func configure(opts []Option) (config, error) {
	c := config{maxBody: 10 << 20, maxUUIDs: 10_000, cacheSize: 100_000, log: slog.New(slog.DiscardHandler)}
	for _, opt := range opts {
		if opt == nil {
			continue
		}
		if err := opt(&c); err != nil {
			return c, err
		}
	}
	return c, nil
}

// WithExemptRoutes makes [Bridge.Wrap] leave alone the requests for which exempt
// returns true, and their responses. A signed webhook needs that.
func WithExemptRoutes(exempt func(*http.Request) bool) Option {
	return func(c *config) error {
		if exempt == nil {
			return errors.New("bridge: WithExemptRoutes: the function is nil")
		}
		c.exemptRoutes = append(c.exemptRoutes, exempt)
		return nil
	}
}

func (c *config) isExemptRoute(r *http.Request) bool {
	return slices.ContainsFunc(c.exemptRoutes, func(exempt func(*http.Request) bool) bool { return exempt(r) })
}

// WithExemptFields names JSON, query and form fields that reach the handler as
// they were sent, such as one whose column is still a UUID. A name counts at any
// depth and in either letter case, and covers all that its field holds.
func WithExemptFields(names ...string) Option {
	return func(c *config) error {
		c.exemptFields = append(c.exemptFields, names...)
		return nil
	}
}

func (c *config) isExemptField(field string) bool {
	return slices.ContainsFunc(c.exemptFields, func(name string) bool { return strings.EqualFold(name, field) })
}

// WithHeaders names request headers that hold IDs, such as X-Tenant-ID. Others
// are left alone, for the UUID in X-Request-ID would cost each request a lookup.
func WithHeaders(names ...string) Option {
	return func(c *config) error {
		for _, name := range names {
			c.headers = append(c.headers, http.CanonicalHeaderKey(name))
		}
		return nil
	}
}

// WithLimits sets how many bytes a JSON or form body may have, and how many
// UUIDs a request may hold. The defaults are 10 MiB and 10,000. A request past
// either gets the status 413.
func WithLimits(bodyBytes int64, uuids int) Option {
	return func(c *config) error {
		if bodyBytes < 1 || uuids < 1 {
			return fmt.Errorf("bridge: WithLimits(%d, %d): want 1 or more for each", bodyBytes, uuids)
		}
		c.maxBody, c.maxUUIDs = bodyBytes, uuids
		return nil
	}
}

// WithCacheSize sets how many pairs are kept in memory. The default is 100,000.
func WithCacheSize(pairs int) Option {
	return func(c *config) error {
		if pairs < 0 {
			return fmt.Errorf("bridge: WithCacheSize(%d): want 0 or more", pairs)
		}
		c.cacheSize = pairs
		return nil
	}
}

// WithSealedOutput gives out only sealed UUIDs, and still takes old ones. It is
// the step before dropping the bridge: clients then see an old row's UUID change,
// and the old build cannot read the new one.
func WithSealedOutput() Option {
	return func(c *config) error {
		c.sealedOutput = true
		return nil
	}
}

// WithLogger logs why [Bridge.Wrap] has failed a request, and warns if a MySQL
// account could not see a map. By default, or if l is nil, nothing is logged.
func WithLogger(l *slog.Logger) Option {
	return func(c *config) error {
		if l != nil {
			c.log = l
		}
		return nil
	}
}

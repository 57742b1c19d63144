package lease

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/internal/engine"
)

// Option configures [Open].
type Option func(*config) error

type config struct {
	namespace, holder               string
	named                           bool // WithHolder gave the holder's name
	first, last                     int  // last is negative until it is known
	ttl, runAhead, maxSkew, maxWait time.Duration
	log                             *slog.Logger
	generatorOptions                []core.Option
	generator                       engine.Config
}

const (
	defaultTTL     = time.Minute
	defaultMaxSkew = 5 * time.Second
)

func configure(opts []Option) (config, error) {
	c := config{
		namespace: "default", holder: "unknown-host", last: -1, log: slog.New(slog.DiscardHandler),
		ttl: defaultTTL, runAhead: time.Second, maxSkew: defaultMaxSkew, maxWait: 10 * time.Second,
	}
	if host, err := os.Hostname(); err == nil && validName(host) {
		c.holder = host
	}
	for _, opt := range opts {
		if opt == nil {
			continue
		}
		if err := opt(&c); err != nil {
			return c, err
		}
	}
	var err error
	if c.generator, err = engine.Configure(c.generatorOptions); err != nil {
		return c, err
	}
	spec := c.generator.Spec
	highest := spec.MaxNode() - convention.ReservedNodes
	if c.last < 0 {
		c.last = highest
	}
	c.runAhead = min(c.runAhead, c.ttl/2)
	switch {
	case highest < 0:
		return c, fmt.Errorf("%w: layout %s has none to lease, as the top two are kept for migrations; "+
			"give it more node bits",
			core.ErrInvalidNode, spec)
	case c.last > highest:
		return c, fmt.Errorf("%w range %d to %d: nodes 0 to %d can be leased; the layout's top two are kept for migrations",
			core.ErrInvalidNode, c.first, c.last, highest)
	case c.ttl < 4*spec.Tick:
		return c, fmt.Errorf("lease: a TTL of %v is too short for ticks of %v; use WithTTL(%v) or more",
			c.ttl, spec.Tick, 4*spec.Tick)
	}
	return c, nil
}

// WithNamespace sets the group within which nodes are distinct, such as a
// service's name. The default is "default". Processes that write to one table
// must use one namespace.
func WithNamespace(name string) Option {
	return func(c *config) error { return setName(&c.namespace, "WithNamespace", name) }
}

// WithHolder sets the name under which the node is held; the default is the
// host's name. A holder that is named here gets its former node back if that is
// free. Processes that share a name still get different nodes, but give each its
// own: where no fence applies, they would meet on the node of a forgotten claim.
func WithHolder(name string) Option {
	return func(c *config) error {
		c.named = true
		return setName(&c.holder, "WithHolder", name)
	}
}

// WithNodeRange leases only the nodes from first to last, inclusive, which
// leaves the others for core.New. The default is all but the layout's top two,
// which are never leased. A namespace keeps the range of its first use.
func WithNodeRange(first, last int) Option {
	return func(c *config) error {
		if first < 0 || last < first {
			return fmt.Errorf("%w range %d to %d: want 0 <= first <= last", core.ErrInvalidNode, first, last)
		}
		c.first, c.last = first, last
		return nil
	}
}

// WithTTL sets how far ahead a lease is reserved: a minute by default, and from
// a second to a day. A generator outlasts an outage of five sixths of it, less
// any run-ahead, and a dead holder's node is free after all of it.
func WithTTL(d time.Duration) Option {
	return func(c *config) error { return setDuration(&c.ttl, "WithTTL", d, time.Second) }
}

// WithRunAhead sets how far ahead of the clock IDs may run to absorb a burst: a
// second by default, and never more than half the TTL. Zero turns it off.
func WithRunAhead(d time.Duration) Option {
	return func(c *config) error { return setDuration(&c.runAhead, "WithRunAhead", d, 0) }
}

// WithMaxSkew sets how far the host's clock may be from the database's. The
// default is 5 seconds.
func WithMaxSkew(d time.Duration) Option {
	return func(c *config) error { return setDuration(&c.maxSkew, "WithMaxSkew", d, 10*time.Millisecond) }
}

// WithMaxWait sets how long a call waits for a renewal, once the reserved time
// has run out, before it fails with [ErrUnavailable]. The default is 10 seconds.
func WithMaxWait(d time.Duration) Option {
	return func(c *config) error { return setDuration(&c.maxWait, "WithMaxWait", d, 0) }
}

// WithLogger logs a failover, a node acquired, lost or released, and when renewal
// fails or recovers. By default, or if l is nil, nothing is logged.
func WithLogger(l *slog.Logger) Option {
	return func(c *config) error {
		if l != nil {
			c.log = l
		}
		return nil
	}
}

// WithLayout sets the layout. A namespace keeps the layout of its first use.
func WithLayout(l core.Layout) Option { return WithGenerator(core.WithLayout(l)) }

// WithGenerator passes options to the generator, such as core.WithRollbackError.
func WithGenerator(opts ...core.Option) Option {
	return func(c *config) error {
		c.generatorOptions = append(c.generatorOptions, opts...)
		return nil
	}
}

func validName(name string) bool {
	return name != "" && len(name) <= 255 && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

func setName(dst *string, option, name string) error {
	if !validName(name) {
		return fmt.Errorf("lease: %s(%.60q): want 1 to 255 bytes of UTF-8 with no control characters", option, name)
	}
	*dst = name
	return nil
}

func setDuration(dst *time.Duration, option string, d, least time.Duration) error {
	if d < least || d > 24*time.Hour {
		return fmt.Errorf("lease: %s(%v): want a duration from %v to 24h", option, d, least)
	}
	*dst = d
	return nil
}

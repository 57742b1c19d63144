package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/snowkey-go/snowkey/internal/pool"
)

// ErrNoTables means that the lease tables are missing, as on a new primary that
// never heard of them.
var ErrNoTables = errors.New("the lease tables are missing")

var errStandby = errors.New("the server is a read-only standby; connect to the primary")

// Survey is the database's time and identity, and some of its rows in order of node.
type Survey struct {
	Now      time.Time
	Server   string // changes when another server becomes the primary; empty if it cannot be told
	Promoted bool   // the server may once have been a standby
	Fence    Fence
	Rows     []Row

	NewConnection bool // this is the first survey since the connection came from the pool
}

// The outer join yields the server's columns even when there is no node to go with them.
const selectNodes = `SELECT here.now_ms, here.server_name, here.promoted,
	coalesce(namespace, ''), coalesce(node, -2), coalesce(holder, ''),
	coalesce(token, ''), coalesce(version, 0), coalesce(expires_ms, 0), coalesce(mark, 0)
FROM (SELECT {now} AS now_ms, {server} AS server_name, {promoted} AS promoted) here LEFT JOIN {lease}_nodes ON `

func (c *conn) survey(ctx context.Context, condition string, values ...literal) (Survey, error) {
	var s Survey
	rows, err := query(ctx, c, func(r *Row) []any {
		return []any{
			&r.nowMS, &s.Server, &s.Promoted,
			&r.Namespace, &r.Node, &r.Holder, &r.Token, &r.Version, &r.ExpiresMS, &r.Mark,
		}
	}, selectNodes+condition+" ORDER BY namespace, node", values...)
	if err != nil {
		return Survey{}, err
	}
	if len(rows) == 0 {
		return Survey{}, errors.New("the database did not give its time")
	}
	s.Now = time.UnixMilli(rows[0].nowMS)
	for _, r := range rows {
		if r.Node == fenceNode {
			s.Fence = fenceIn(r)
		} else if r.Node >= 0 {
			s.Rows = append(s.Rows, r)
		}
	}
	return s, nil
}

// Survey reads a namespace's fence, and its nodes from first to last. One never
// leased has no row.
func (s *Store) Survey(ctx context.Context, namespace string, first, last int) (Survey, error) {
	return do(ctx, s, func(c *conn) (Survey, error) {
		survey, err := c.survey(ctx, "namespace = ? AND (node = ? OR node BETWEEN ? AND ?)",
			text(namespace), number(fenceNode), number(first), number(last))
		if err != nil && c.lacksTables(ctx) {
			return Survey{}, ErrNoTables
		}
		if survey.Server == standby {
			return Survey{}, errStandby
		}
		survey.NewConnection = !c.surveyed
		c.surveyed, c.server = true, survey.Server
		return survey, err
	})
}

// lacksTables reports whether the tables are known to be missing.
func (c *conn) lacksTables(ctx context.Context) bool {
	ok, err := c.ready(ctx)
	return !ok && err == nil
}

// All reads every node of every namespace. It creates nothing.
func All(ctx context.Context, db *sql.DB) ([]Row, error) {
	s := &Store{pool: pool.Queue(db)} // it keeps no connection, so it neither counts against the pool nor jumps its queue
	defer s.disconnect()
	return do(ctx, s, func(c *conn) ([]Row, error) {
		if ok, err := c.ready(ctx); !ok {
			return nil, err
		}
		survey, err := c.survey(ctx, "1 = 1")
		return survey.Rows, err
	})
}

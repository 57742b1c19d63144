//go:build entclients

package ent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph/user"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestCreateReturnsTheStoredIDs(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		boss := f.user("boss").SaveX(f.ctx)
		bulk := f.User.CreateBulk(
			f.user("a").SetManager(boss),
			f.user("b").SetID(math.MaxInt64),
			f.user("c").AddFriends(boss),
		).SaveX(f.ctx)
		mapped := f.User.MapCreateBulk(make([]int, 200), func(c *graph.UserCreate, i int) {
			c.SetName(fmt.Sprint("mapped ", i)).SetManager(bulk[0])
		}).SaveX(f.ctx)
		preset := f.user("preset").SetID(1).SaveX(f.ctx)

		equal(t, "preset ID", preset.ID, 1)
		equal(t, "preset ID in a bulk", bulk[1].ID, math.MaxInt64)
		stored := map[string]sqltype.ID{}
		for _, u := range f.User.Query().AllX(f.ctx) {
			stored[u.Name] = u.ID
		}
		for _, u := range append(mapped, boss, bulk[0], bulk[2]) {
			equal(t, "ID of "+u.Name, u.ID, stored[u.Name])
			equal(t, "node of "+u.Name, core.Layout{}.Decode(u.ID).Node, 1)
		}
		sameIDs(t, "reports", boss.QueryReports().IDsX(f.ctx), bulk[0].ID)
		sameIDs(t, "friends", boss.QueryFriends().IDsX(f.ctx), bulk[2].ID)
		sameIDs(t, "mapped reports", bulk[0].QueryReports().IDsX(f.ctx), userIDs(mapped)...)
	})
}

func TestClientsHaveTheirOwnGenerators(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		other := f.clientWith(must(core.New(2)))
		for i, c := range []*graph.Client{f.Client, other, f.Client, other} {
			u := c.User.Create().SetName(fmt.Sprint(i)).SaveX(f.ctx)
			equal(t, "node", core.Layout{}.Decode(u.ID).Node, 1+i%2)
		}
	})
}

func TestJSONHasStringIDs(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		const boss, id = 1<<53 + 1, 1<<53 + 3 // a float64 holds neither
		f.user("boss").SetID(boss).ExecX(f.ctx)
		f.user("a").SetID(id).SetManagerID(boss).ExecX(f.ctx)
		data := must(json.Marshal(f.User.GetX(f.ctx, id)))
		equal(t, "JSON", string(data), `{"id":"9007199254740995","name":"a","manager_id":"9007199254740993","edges":{}}`)
	})
}

// bothWays saves a row alone, and last in a bulk, and wants neither stored.
func bothWays(t *testing.T, c *graph.Client, row func() *graph.UserCreate, check func(error)) {
	t.Helper()
	check(row().Exec(t.Context()))
	check(c.User.CreateBulk(c.User.Create().SetName("fine").SetID(7), row()).Exec(t.Context()))
	equal(t, "stored rows", c.User.Query().CountX(t.Context()), 0)
}

func TestBadPresetIDIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		for _, id := range []sqltype.ID{0, -1, math.MinInt64 + 1} {
			bothWays(t, f.Client, func() *graph.UserCreate { return f.user("bad").SetID(id) }, func(err error) {
				errorSays(t, err, fmt.Sprintf("create User: sqltype: invalid ID %d: a key must be positive", id))
				equal(t, "matches ErrInvalid", errors.Is(err, sqltype.ErrInvalid), true)
			})
		}
	})
}

func TestGeneratorFailures(t *testing.T) {
	errDown := errors.New("down")
	cases := []struct {
		gen  entmixin.Generator
		says string
		is   error
	}{
		{generatorFunc(func(context.Context) (sqltype.ID, error) { return 0, errDown }), "generate an ID: down", errDown},
		{
			generatorFunc(func(context.Context) (sqltype.ID, error) { return 0, nil }),
			"must return positive IDs", sqltype.ErrInvalid,
		},
		{nil, "generator is nil", nil},
		{(*core.Generator)(nil), "generator is nil", nil},
	}
	onEach(t, func(t *testing.T, f fixture) {
		for _, tc := range cases {
			c := f.clientWith(tc.gen)
			bothWays(t, c, func() *graph.UserCreate { return c.User.Create().SetName("a") }, func(err error) {
				errorSays(t, err, tc.says)
				if tc.is != nil && !errors.Is(err, tc.is) {
					t.Errorf("%v does not match %v", err, tc.is)
				}
			})
		}
	})
}

func TestGeneratorGetsTheContext(t *testing.T) {
	type key struct{}
	f := newFixture(t, sqlite)
	c := f.clientWith(generatorFunc(func(ctx context.Context) (sqltype.ID, error) {
		return ctx.Value(key{}).(sqltype.ID), nil
	}))
	equal(t, "ID", c.User.Create().SetName("a").SaveX(context.WithValue(f.ctx, key{}, sqltype.ID(9))).ID, 9)
}

func TestForgottenHook(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		c := graph.NewClient(graph.Driver(f.driver))
		bothWays(t, c, func() *graph.UserCreate { return c.User.Create().SetName("a") }, func(err error) {
			errorSays(t, err, "client.Use(entmixin.Hook(gen))")
		})
	})
}

func TestTransactions(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		create := func(name string, end func(*graph.Tx) error) sqltype.ID {
			tx := must(f.Tx(f.ctx))
			u := tx.User.Create().SetName(name).SaveX(f.ctx)
			tx.Client().Post.Create().SetAuthor(u).ExecX(f.ctx)
			equal(t, "end of the transaction", end(tx), nil)
			return u.ID
		}
		create("dropped", (*graph.Tx).Rollback)
		kept := create("kept", (*graph.Tx).Commit)
		sameIDs(t, "users", f.User.Query().IDsX(f.ctx), kept)
		equal(t, "author", f.Post.Query().OnlyX(f.ctx).AuthorID, kept)
	})
}

func TestPredicatesUpdatesAndDeletes(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		// Neighbours above 2^53 are equal to anything that compares floats.
		const a, b, c sqltype.ID = 1 << 62, 1<<62 + 1, 1<<62 + 2
		f.User.CreateBulk(f.user("a").SetID(a), f.user("b").SetID(b), f.user("c").SetID(c)).ExecX(f.ctx)
		equal(t, "updated ID", f.User.UpdateOneID(b).SetManagerID(a).SaveX(f.ctx).ID, b)

		sameIDs(t, "ID", f.User.Query().Where(user.ID(b)).IDsX(f.ctx), b)
		sameIDs(t, "IDIn", f.User.Query().Where(user.IDIn(a, c)).IDsX(f.ctx), a, c)
		sameIDs(t, "IDGT", f.User.Query().Where(user.IDGT(a)).IDsX(f.ctx), b, c)
		sameIDs(t, "ManagerID", f.User.Query().Where(user.ManagerID(a)).IDsX(f.ctx), b)
		sameIDs(t, "ManagerIDIsNil", f.User.Query().Where(user.ManagerIDIsNil()).IDsX(f.ctx), a, c)
		sameIDs(t, "HasReportsWith", f.User.Query().Where(user.HasReportsWith(user.ID(b))).IDsX(f.ctx), a)
		equal(t, "newest", f.User.Query().Order(graph.Desc(user.FieldID)).FirstIDX(f.ctx), c)

		f.User.DeleteOneID(b).ExecX(f.ctx)
		sameIDs(t, "after a delete", f.User.Query().IDsX(f.ctx), a, c)
	})
}

//go:build entclients

package ent_test

import (
	"testing"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/internal/integration/ent/graph"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph/user"
)

func TestUpsertKeepsTheStoredKey(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		stored := f.user("a").SaveX(f.ctx).ID
		upsert := func(age int) *graph.UserUpsertOne { return f.user("a").SetAge(age).OnConflictColumns(user.FieldName) }
		check := func(what string, age int) {
			t.Helper()
			u := f.User.Query().Where(user.Name("a")).OnlyX(f.ctx)
			equal(t, "key after "+what, u.ID, stored)
			equal(t, "age after "+what, u.Age, age)
		}

		upsert(1).UpdateNewValues().ExecX(f.ctx)
		check("UpdateNewValues", 1)
		upsert(2).UpdateAge().ExecX(f.ctx)
		check("UpdateAge", 2)
		upsert(3).Ignore().ExecX(f.ctx)
		check("Ignore", 2)
		f.User.CreateBulk(f.user("a").SetAge(4), f.user("b")).OnConflictColumns(user.FieldName).UpdateNewValues().ExecX(f.ctx)
		check("a bulk UpdateNewValues", 4)
		f.User.CreateBulk(f.user("a").SetAge(5), f.user("c")).OnConflictColumns(user.FieldName).DoNothing().ExecX(f.ctx)
		check("a bulk DoNothing", 4)
		equal(t, "new rows with newer keys", f.User.Query().Where(user.IDGT(stored)).CountX(f.ctx), 2)

		id, err := upsert(6).UpdateNewValues().ID(f.ctx)
		if f.driver.Dialect() == dialect.MySQL {
			errorSays(t, err, "not supported by MySQL")
			return
		}
		equal(t, "error", err, nil)
		equal(t, "returned key", id, stored)
	})
}

func TestUpsertWithEdges(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		a, b := f.user("a").SaveX(f.ctx), f.user("b").SaveX(f.ctx)
		err := f.user("a").AddReports(b).OnConflictColumns(user.FieldName).UpdateNewValues().Exec(f.ctx)
		if f.driver.Dialect() == dialect.MySQL {
			// ent cannot learn the stored key there, and the foreign key refuses the other.
			errorSays(t, err, "foreign key constraint fails")
			return
		}
		equal(t, "error", err, nil)
		sameIDs(t, "reports", a.QueryReports().IDsX(f.ctx), b.ID)
	})
}

// The manual warns of this. Hooks cannot see an upsert's options.
func TestResolveWithNewValuesOverwritesTheKey(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		stored := f.user("a").SaveX(f.ctx).ID
		f.user("a").OnConflict(sql.ConflictColumns(user.FieldName), sql.ResolveWithNewValues()).ExecX(f.ctx)
		if f.User.Query().OnlyIDX(f.ctx) == stored {
			t.Error("ent now keeps the key: remove the warning from docs/ent.md")
		}
	})
}

//go:build entclients

package ent_test

import (
	"context"
	"errors"
	"testing"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph/user"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestSelfEdges(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		a, b := f.user("a").SaveX(f.ctx), f.user("b").SaveX(f.ctx)
		c := f.user("c").SetSpouse(a).AddFriends(a, b).AddReports(b).SetManager(a).SaveX(f.ctx)

		got := f.User.Query().Where(user.ID(c.ID)).WithSpouse().WithFriends().WithReports().WithManager().OnlyX(f.ctx)
		equal(t, "spouse", got.Edges.Spouse.ID, a.ID)
		equal(t, "spouse's spouse", a.QuerySpouse().OnlyIDX(f.ctx), c.ID)
		sameIDs(t, "friends", userIDs(got.Edges.Friends), a.ID, b.ID)
		sameIDs(t, "friend's friends", b.QueryFriends().IDsX(f.ctx), c.ID)
		sameIDs(t, "reports", userIDs(got.Edges.Reports), b.ID)
		equal(t, "manager", got.Edges.Manager.ID, a.ID)

		c.Update().RemoveFriends(a).RemoveReports(b).ClearSpouse().ExecX(f.ctx)
		sameIDs(t, "friends that are left", c.QueryFriends().IDsX(f.ctx), b.ID)
		sameIDs(t, "reports that are left", c.QueryReports().IDsX(f.ctx))
		equal(t, "has a spouse", a.QuerySpouse().ExistX(f.ctx), false)
	})
}

func TestEdgeFields(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		a := f.user("a").SaveX(f.ctx)
		b := f.user("b").SetNillableManagerID(&a.ID).SaveX(f.ctx)
		equal(t, "unset nillable field", f.User.GetX(f.ctx, a.ID).ManagerID, nil)
		equal(t, "set nillable field", *f.User.GetX(f.ctx, b.ID).ManagerID, a.ID)
		equal(t, "cleared nillable field", b.Update().ClearManagerID().SaveX(f.ctx).ManagerID, nil)

		equal(t, "required field is checked", graph.IsValidationError(f.Post.Create().Exec(f.ctx)), true)
		equal(t, "foreign key is checked", graph.IsConstraintError(f.Post.Create().SetAuthorID(404).Exec(f.ctx)), true)

		f.Post.CreateBulk(f.Post.Create().SetAuthor(a), f.Post.Create().SetAuthorID(a.ID).SetEditorID(b.ID)).ExecX(f.ctx)
		posts := a.QueryPosts().Order(graph.Asc("id")).WithAuthor().WithEditor().AllX(f.ctx)
		equal(t, "required field", posts[0].AuthorID, a.ID)
		equal(t, "author", posts[1].Edges.Author.Name, "a")
		equal(t, "unset optional field", posts[0].EditorID, 0)
		equal(t, "unset optional edge", posts[0].Edges.Editor, nil)
		equal(t, "set optional field", posts[1].EditorID, b.ID)
		equal(t, "editor", posts[1].Edges.Editor.Name, "b")
		equal(t, "eager posts", len(f.User.Query().Where(user.ID(a.ID)).WithPosts().OnlyX(f.ctx).Edges.Posts), 2)
	})
}

func TestOtherKeysAreLeftAlone(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		broken := f.clientWith(generatorFunc(func(context.Context) (sqltype.ID, error) {
			return 0, errors.New("the generator was called")
		}))
		a := f.user("a").SaveX(f.ctx)
		p := f.Post.Create().SetAuthor(a).SaveX(f.ctx)
		profile := broken.Profile.Create().SetUser(a).SaveX(f.ctx)
		tag := broken.Tag.Create().AddPosts(p).SaveX(f.ctx)
		broken.User.UpdateOne(a).SetAge(3).ExecX(f.ctx)

		equal(t, "int key", profile.ID, 1)
		equal(t, "UUID version", tag.ID.Version(), uuid.Version(4))
		got := f.User.Query().WithProfile().WithPosts(func(q *graph.PostQuery) { q.WithTags() }).OnlyX(f.ctx)
		equal(t, "profile", got.Edges.Profile.ID, profile.ID)
		equal(t, "profile's user", f.Profile.Query().WithUser().OnlyX(f.ctx).Edges.User.ID, a.ID)
		equal(t, "tag", got.Edges.Posts[0].Edges.Tags[0].ID, tag.ID)
		equal(t, "tag's post", f.Tag.Query().WithPosts().OnlyX(f.ctx).Edges.Posts[0].ID, p.ID)
	})
}

func TestEdgeSchemas(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		a := f.user("a").SaveX(f.ctx)
		p := f.Post.Create().SetAuthor(a).SaveX(f.ctx)

		b := f.user("b").AddSaved(p).SaveX(f.ctx)
		f.Bookmark.Create().SetUser(a).SetPost(p).ExecX(f.ctx)
		sameIDs(t, "savers", userIDs(f.Post.Query().WithSavers().OnlyX(f.ctx).Edges.Savers), a.ID, b.ID)
		equal(t, "bookmark", b.QueryBookmarks().OnlyX(f.ctx).PostID, p.ID)

		// ent inserts these join rows without running any hook.
		errorSays(t, f.user("c").AddLiked(p).Exec(f.ctx), "its own Create builder")
		errorSays(t, a.Update().SetAge(9).AddLiked(p).Exec(f.ctx), "its own Create builder")
		sameIDs(t, "users", f.User.Query().Where(user.AgeIsNil()).IDsX(f.ctx), a.ID, b.ID)

		like := f.Like.Create().SetUser(b).SetPost(p).SaveX(f.ctx)
		equal(t, "node of the like", core.Layout{}.Decode(like.ID).Node, 1)
		sameIDs(t, "likes", f.Like.Query().IDsX(f.ctx), like.ID)
		sameIDs(t, "fans", p.QueryFans().IDsX(f.ctx), b.ID)
	})
}

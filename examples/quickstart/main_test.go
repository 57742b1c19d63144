package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func TestRun(t *testing.T) {
	postgres := testdb.Postgres(t)
	for _, dsn := range []string{"", postgres, postgres} { // the last run meets the tags of the one before
		var out strings.Builder
		if err := run(t.Context(), dsn, &out); err != nil {
			t.Fatal(err)
		}
		text, decoded, _ := strings.Cut(out.String(), "\n\n")
		var user User
		if err := json.Unmarshal([]byte(text), &user); err != nil || len(user.Posts) != 2 || user.ID < 1<<53 {
			t.Fatalf("want a user with a Snowflake ID and two posts, got %s (%v)", text, err)
		}
		tags := map[Tag]int{}
		for _, post := range user.Posts {
			if !strings.Contains(text, fmt.Sprintf(`"id": "%d"`, post.ID)) || post.UserID != user.ID || post.ID <= user.ID {
				t.Errorf("want newer posts by that user, with string IDs, got %s", text)
			}
			for _, tag := range post.Tags {
				tags[tag]++
			}
		}
		if len(tags) != 2 || len(user.Posts[0].Tags)+len(user.Posts[1].Tags) != 3 {
			t.Errorf("want two tags, one of them shared, got %v", tags)
		}
		made := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(user.ID>>22) * time.Millisecond)
		want := fmt.Sprintf("ID %d: time %s, node 1, sequence %d\n", user.ID, made.Format(time.RFC3339Nano), user.ID&4095)
		if decoded != want {
			t.Errorf("got %q, want %q", decoded, want)
		}
	}
}

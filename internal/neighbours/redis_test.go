package neighbours

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// startRedis runs a server on a socket of its own until the test ends.
func startRedis(t *testing.T) *redis.Client {
	t.Helper()
	dir := Must(os.MkdirTemp("", "redis")) // t.TempDir's path is too long for a socket
	t.Cleanup(func() { os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")

	server := exec.CommandContext(t.Context(), "redis-server", "--port", "0", "--unixsocket", socket, "--save", "")
	log := bufio.NewScanner(Must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		t.Fatalf("%v; install Redis, or let `make test` do so", err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it reports only that the test's end killed it

	var lines []string
	for log.Scan() {
		if strings.Contains(strings.ToLower(log.Text()), "ready to accept connections") {
			client := redis.NewClient(&redis.Options{Network: "unix", Addr: socket})
			t.Cleanup(func() { client.Close() })
			return client
		}
		lines = append(lines, log.Text())
	}
	t.Fatalf("redis-server did not start:\n%s", strings.Join(lines, "\n"))
	return nil
}

// readBack stores a value, and scans it into a T.
func readBack[T any](t *testing.T, client *redis.Client, value any) (got T) {
	t.Helper()
	Check(t, client.Set(t.Context(), "key", value, 0).Err())
	Check(t, client.Get(t.Context(), "key").Scan(&got))
	return got
}

func TestRedisTakesOpaqueAsUUID(t *testing.T) {
	ctx, client := t.Context(), startRedis(t)
	old, order := uuid.MustParse(Sealed), OrderID{ID: Opaque}
	present := opaque.NullID{ID: Opaque, Valid: true}

	for _, value := range []any{old, Opaque, &Opaque, order, present} {
		Equal(t, "stored bytes", readBack[[]byte](t, client, value), old[:])
	}
	Equal(t, "ID", readBack[opaque.ID](t, client, old), Opaque)
	Equal(t, "OrderID", readBack[OrderID](t, client, old), order)
	Equal(t, "NullID", readBack[opaque.NullID](t, client, old), present)
	Equal(t, "null NullID", readBack[opaque.NullID](t, client, opaque.NullID{}), opaque.NullID{})

	var list []opaque.ID
	Check(t, client.RPush(ctx, "list", Opaque, opaque.Of(1)).Err())
	Check(t, client.LRange(ctx, "list", 0, -1).ScanSlice(&list))
	Equal(t, "list", list, []opaque.ID{Opaque, opaque.Of(1)})
}

// HSet writes a field's bytes, and Scan reads them as text.
func TestRedisHashNeedsText(t *testing.T) {
	ctx, client := t.Context(), startRedis(t)
	var old struct {
		ID uuid.UUID `redis:"id"`
	}
	var sealed struct {
		ID opaque.ID `redis:"id"`
	}
	Check(t, client.HSet(ctx, "hash", "id", Opaque).Err())
	ErrorSays(t, client.HGetAll(ctx, "hash").Scan(&old), "invalid UUID")
	ErrorSays(t, client.HGetAll(ctx, "hash").Scan(&sealed), "invalid ID")

	Check(t, client.HSet(ctx, "hash", "id", Opaque.String()).Err())
	Check(t, client.HGetAll(ctx, "hash").Scan(&sealed))
	Equal(t, "ID", sealed.ID, Opaque)
}

// A MarshalBinary method would satisfy go-redis, and change what gob writes.
func TestRedisNeedsASQLTypeIDAsText(t *testing.T) {
	ctx, client := t.Context(), startRedis(t)
	for _, value := range []any{Number, UserID{ID: Number}, sqltype.NullID{ID: Number, Valid: true}} {
		ErrorSays(t, client.Set(ctx, "key", value, 0).Err(), "can't marshal")
	}
	Check(t, client.Set(ctx, "key", Number.String(), 0).Err())
	Equal(t, "ID", Must(sqltype.Parse(client.Get(ctx, "key").Val())), Number)
}

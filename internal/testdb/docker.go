package testdb

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/modules/postgres"
)

var dockerAnswers = sync.OnceValue(func() (ok bool) {
	if !dockerConfigured() {
		return false
	}
	defer func() { _ = recover() }() // testcontainers panics when it finds no engine
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return false
	}
	defer provider.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return provider.Health(ctx) == nil
})

// dockerConfigured reports, without dialing, whether there is an engine to ask.
func dockerConfigured() bool {
	if os.Getenv("DOCKER_HOST") != "" || runtime.GOOS == "windows" {
		return true
	}
	folders := []string{"/var/run", os.Getenv("XDG_RUNTIME_DIR"), os.ExpandEnv("$HOME/.docker/run")}
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, "docker.sock"))
		return err == nil
	})
}

func postgresContainer(ctx context.Context, port int, settings []string) (host, error) {
	c, err := postgres.Run(ctx, "postgres:17",
		testcontainers.WithEnv(map[string]string{"POSTGRES_HOST_AUTH_METHOD": "trust"}),
		testcontainers.WithCmdArgs(postgresFlags(settings)...),
		testcontainers.WithConfigModifier(func(c *container.Config) { c.StopSignal = "SIGKILL" }), // for Crash
		publish("5432/tcp", port),
		testcontainers.WithNoStart())
	if err != nil {
		return nil, errors.Join(err, testcontainers.TerminateContainer(c))
	}
	return docker{c}, nil
}

func mysqlContainer(ctx context.Context, port int, _ []string) (host, error) {
	c, err := testcontainers.Run(ctx, "mariadb:11",
		testcontainers.WithEnv(map[string]string{"MARIADB_ALLOW_EMPTY_ROOT_PASSWORD": "1"}),
		testcontainers.WithCmd(mysqlFlags...),
		testcontainers.WithExposedPorts("3306/tcp"),
		publish("3306/tcp", port),
		testcontainers.WithNoStart())
	if err != nil {
		return nil, errors.Join(err, testcontainers.TerminateContainer(c))
	}
	return docker{c}, nil
}

// publish binds a container's port to loopback, at a number that survives a restart.
func publish(inside string, port int) testcontainers.CustomizeRequestOption {
	return testcontainers.WithHostConfigModifier(func(config *container.HostConfig) {
		config.PortBindings = network.PortMap{
			network.MustParsePort(inside): {{HostIP: netip.AddrFrom4([4]byte{127, 0, 0, 1}), HostPort: strconv.Itoa(port)}},
		}
	})
}

// docker is a server in a container. Should the test binary be killed,
// testcontainers' reaper removes it.
type docker struct{ container testcontainers.Container }

func (d docker) start() error { return d.container.Start(context.Background()) }

func (d docker) check() error {
	state, err := d.container.State(context.Background())
	if err == nil && !state.Running {
		return errors.New("the container has ended")
	}
	return err
}

func (d docker) crash() error { return d.container.Stop(context.Background(), new(time.Duration)) }

func (d docker) remove() error {
	return testcontainers.TerminateContainer(d.container, testcontainers.StopTimeout(0))
}

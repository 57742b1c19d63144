package testdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
	tcexec "github.com/testcontainers/testcontainers-go/exec"
)

// dockerHost returns the name of the machine that runs containers, or "" if no
// engine answers. Testcontainers knows every place where one may be configured.
var dockerHost = sync.OnceValue(func() (name string) {
	defer func() { _ = recover() }() // testcontainers panics when it finds no engine
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return ""
	}
	defer provider.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if provider.Health(ctx) != nil {
		return ""
	}
	name, _ = provider.DaemonHost(ctx) // empty on an error
	return name
})

// dockerAnswers is a variable so that a test can pretend that it does.
var dockerAnswers = func() bool { return dockerHost() != "" }

func newContainer(e engine, o order) (host, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience) // it may pull an image
	defer cancel()
	return e.container(ctx, o)
}

func postgresContainer(ctx context.Context, o order) (host, error) {
	opts := []testcontainers.ContainerCustomizer{
		testcontainers.WithEnv(map[string]string{"POSTGRES_HOST_AUTH_METHOD": "trust"}),
		testcontainers.WithFiles(testcontainers.ContainerFile{
			Reader:            strings.NewReader(`echo 'host replication all all trust' >>"$PGDATA/pg_hba.conf"`),
			ContainerFilePath: "/docker-entrypoint-initdb.d/replication.sh",
			FileMode:          0o644,
		}),
		testcontainers.WithCmd(append([]string{"postgres"}, postgresFlags(o.settings)...)...),
	}
	if o.primary != nil {
		// The image's entry point makes no database in a folder that has one.
		flags := strings.Join(baseBackupFlags(addressFor(docker{}, o.primary.host), "$PGDATA"), " ")
		script := `[ -s "$PGDATA/PG_VERSION" ] || pg_basebackup ` + flags + ` && exec docker-entrypoint.sh "$@"`
		opts = append(opts, testcontainers.WithEntrypoint("sh", "-c", script, "standby"))
	}
	return runContainer(ctx, "postgres:17", 5432, o.port, opts...)
}

func mysqlContainer(ctx context.Context, o order) (host, error) {
	return runContainer(ctx, "mariadb:11", 3306, o.port,
		testcontainers.WithEnv(map[string]string{"MARIADB_ALLOW_EMPTY_ROOT_PASSWORD": "1"}),
		testcontainers.WithCmd(mysqlFlags(o.settings)...))
}

// runContainer makes a container, and publishes its port at a number that
// survives a restart.
func runContainer(
	ctx context.Context, image string, inside, port int, opts ...testcontainers.ContainerCustomizer,
) (host, error) {
	d := docker{hostName: dockerHost(), inside: inside, port: port}
	binding := network.PortBinding{HostPort: strconv.Itoa(port)}
	if d.hostName == "localhost" || d.hostName == "127.0.0.1" { // then no other machine needs to reach it
		d.hostName = "127.0.0.1"
		binding.HostIP = netip.MustParseAddr(d.hostName)
	}
	exposed := fmt.Sprintf("%d/tcp", inside)
	opts = append(opts,
		testcontainers.WithExposedPorts(exposed),
		testcontainers.WithConfigModifier(func(c *container.Config) { c.StopSignal = "SIGKILL" }), // for Crash
		testcontainers.WithHostConfigModifier(func(c *container.HostConfig) {
			c.PortBindings = network.PortMap{network.MustParsePort(exposed): {binding}}
			c.ShmSize = 1 << 30 // parallel index builds need more than Docker's 64 MB
		}),
		testcontainers.WithNoStart())
	c, err := testcontainers.Run(ctx, image, opts...)
	if err != nil {
		return nil, errors.Join(err, testcontainers.TerminateContainer(c))
	}
	d.container = c
	return d, nil
}

// docker is a server in a container. Should the test binary be killed,
// testcontainers' reaper removes it.
type docker struct {
	container    testcontainers.Container
	hostName     string
	inside, port int
}

// addressFor returns the host and port at which one server reaches another.
// Containers use their own network, where the published ports mean nothing.
func addressFor(from, to host) string {
	_, fromContainer := from.(docker)
	if d, ok := to.(docker); ok && fromContainer {
		if ip, err := d.container.ContainerIP(context.Background()); err == nil {
			return net.JoinHostPort(ip, strconv.Itoa(d.inside))
		}
	}
	return to.address()
}

func (d docker) address() string { return net.JoinHostPort(d.hostName, strconv.Itoa(d.port)) }

func (d docker) command(ctx context.Context, program string, args ...string) ([]byte, error) {
	code, output, err := d.container.Exec(ctx, append([]string{program}, args...), tcexec.Multiplexed())
	if err != nil {
		return nil, err
	}
	out, err := io.ReadAll(output)
	if err == nil && code != 0 {
		err = fmt.Errorf("%s: exit status %d", program, code)
	}
	return out, err
}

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

// Package cluster spreads a run's parts over Temporal workers. A workflow orders the parts and an activity makes one,
// just as a local run would, straight into the run's folder or bucket. Making a part twice is harmless, so retries are too.
//
// A program with a puzzle of its own needs only this:
//
//	func main() { cluster.Main(klotski) }
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/internal/cli"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Main runs the command line of puzzlemill-cluster, with any puzzles of your own beside the built-in ones, and exits.
// The run and all its workers must be the same build of the program.
func Main(puzzles ...puzzlemill.Puzzle) {
	os.Exit(cli.ClusterMain(new(settings), puzzles...))
}

// settings describe a cluster, together with Temporal's usual variables and profiles. They are a cli.Cluster.
type settings struct {
	address, namespace, queue string
	window                    int
	heartbeat                 time.Duration
}

// AddFlags adds the flags of both sides to shared, and the others to run.
func (t *settings) AddFlags(shared, run *pflag.FlagSet) {
	shared.StringVar(&t.address, "address", "", "the server's `HOST:PORT` (default $TEMPORAL_ADDRESS, else "+client.DefaultHostPort+")")
	shared.StringVar(&t.namespace, "namespace", "", "the `NAME` of the namespace (default $TEMPORAL_NAMESPACE, else default)")
	shared.StringVar(&t.queue, "task-queue", "puzzlemill", "the `NAME` of the task queue")
	run.IntVar(&t.window, "window", 200, "offer at most `N` parts to the workers at a time")
	run.DurationVar(&t.heartbeat, "heartbeat-timeout", 15*time.Second, "give a part to another worker when its own has been silent for this `TIME`")
}

// CheckFlags refuses bad values of the flags of run.
func (t *settings) CheckFlags() error {
	if t.window < 1 || t.window > maxWindow || t.heartbeat < time.Second {
		return inputerr.Inputf("--window must be from 1 to %d, and --heartbeat-timeout at least 1s", maxWindow)
	}
	return nil
}

func (t *settings) dial(ctx context.Context) (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, inputerr.Inputf("Temporal's settings cannot be used: %v", err)
	}
	options.HostPort = cmp.Or(t.address, options.HostPort, client.DefaultHostPort)
	options.Namespace = cmp.Or(t.namespace, options.Namespace)
	host, _ := os.Hostname()
	options.Identity = fmt.Sprintf("%d@%s", os.Getpid(), host) // a worker's name in messages
	t.address = options.HostPort
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	server, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s (%w); start a server, or set --address or TEMPORAL_ADDRESS", options.HostPort, err)
	}
	return server, nil
}

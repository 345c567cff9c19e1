//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/store"
	"github.com/puzzlemill/puzzlemill/internal/testutil/s3test"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// A bucketTest has a prefix of its own, and shares a local folder that holds the recipe and its run.
type bucketTest struct {
	*testing.T
	dir, prefix string
}

func (t bucketTest) start(args ...string) *testfiles.Process {
	return testfiles.Start(t.T, t.dir, "puzzlemill", args...)
}

func (t bucketTest) run(args ...string) *testfiles.Process {
	return t.start(append([]string{"run", "recipe.toml", "-o", t.prefix}, args...)...)
}

func (t bucketTest) await(p *testfiles.Process, name string) {
	p.Until(t.T, func() bool {
		time.Sleep(25 * time.Millisecond)
		return slices.Contains(s3test.List(t.T, t.prefix, filepath.Dir(name)), name)
	})
}

func (t bucketTest) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t bucketTest) isTheLocalRun() {
	t.Helper()
	s3test.SameRun(t.T, filepath.Join(t.dir, "want"), t.prefix)
}

// TestABucket is here, and not with puzzlemill's other tests, so that one slow-starting server serves both programs.
func TestABucket(t *testing.T) {
	t.Parallel()
	s3test.Start(t)
	dir := localRun(t)
	temporal := startTemporal(t, testfiles.FreeAddresses(t, 1)[0])
	var running sync.WaitGroup // all at once, however few the cores, since they mostly wait
	for name, test := range map[string]func(bucketTest){
		"commands": testEveryCommand, "kills": testKills, "pause": testAPause,
		"damage": testDamage, "shards": testShardsApart,
		"kubernetes": testKubernetesCommands, "github": testGitHubCommands, "settings": testWrongSettings,
		"workers":         func(t bucketTest) { testWorkers(t, temporal) },
		"no-sound-worker": func(t bucketTest) { testNoSoundWorker(t, temporal) },
	} {
		running.Go(func() {
			t.Run(name, func(t *testing.T) { test(bucketTest{t, dir, s3test.Bucket + "/" + name}) })
		})
	}
	running.Wait()
	if stray := testfiles.Glob(dir, "s3:*"); len(stray) > 0 {
		t.Errorf("a location was taken for a local path: %v", stray)
	}
}

func testEveryCommand(t bucketTest) {
	says(t.T, t.run().Exits(t, 0), "Report: "+t.prefix+"/report.html")
	t.isTheLocalRun()
	testfiles.Write(t.T, t.dir, "stages.toml", "[[stage]]\njob = 'tubes'\nby = 'length'\ntargets = [7]\ntolerance = 3\n")
	testfiles.Write(t.T, t.dir, "levels.txt", "ABAB/BABA/-/-\n")
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"verify @/", 0, "is sound"},
		{"report @", 0, "Report: @/report.html"},
		{"export @ --job tubes --format csv", 0, "tubes,199,"},
		{"export @ --job tubes -o @-files/levels.csv", 0, "200 rows"},
		{"export @ --job tubes --format json -o @/plan.json", 2, "part of a run"},
		{"campaign stages.toml @ -o @-files/pack.json", 0, "@-files/pack.html"},
		{"campaign stages.toml @ -o @", 2, "must name the pack's file"},
		{"campaign stages.toml @ -o s3://none/pack.json", 2, "has no bucket none"},
		{"export @ --job tubes --format csv -o @", 2, "is a folder"},
		{"export @-files/pack.json --format pbn", 2, "is a pack"},
		{"run recipe.toml -o @-files/pack.json", 2, "is a file"},
		{"ship @ @-files/shipped.txt", 2, "is a folder"},
		{"ship @-files/pack.json @-files/shipped.txt", 0, "Shipped in all: 1"},
		{"export @ --job tubes --format csv -o @-files/shipped.txt", 2, "which is a ledger"},
		{"export @ --job tubes -o @-files/pack.json", 2, "which is a pack"},
		{"run recipe.toml --seed 2 -o @-next --against @ --exclude @ --exclude @-files/shipped.txt", 0, "Report: @-next/"},
		{"run recipe.toml --seed 2 -o @-next --exclude @-none", 2, "no such ledger"},
		{"run recipe.toml --seed 2 -o @ --against @/", 2, "where this run is to be written"},
		{"run recipe.toml --seed 2 -o @", 2, "holds another run"},
		{"verify @-none", 2, "not a run folder"},
		{"audit water levels.txt -o @-audit", 0, "Report: @-audit/"},
		{"fairness --players 3 --count 20000 -o @-fairness", 0, "Report: @-fairness/"},
	} {
		args := strings.Fields(strings.ReplaceAll(c.line, "@", t.prefix))
		says(t.T, t.start(args...).Exits(t, c.code), strings.ReplaceAll(c.want, "@", t.prefix))
	}
	t.isTheLocalRun()
}

func testKills(t bucketTest) {
	for _, sign := range []string{"levels/tiles-00003.parquet", "totals.parquet"} {
		run := t.run()
		t.await(run, sign)
		run.Kill()
	}
	t.run().Exits(t, 0)
	t.isTheLocalRun()
}

// endless has parts so long that it writes nothing but its plan.
const endless = "[[job]]\nname = 'endless'\npuzzle = 'slide'\nsize = '3x3'\nsolver = 'bfs'\ncount = 1e12\n"

func testAPause(t bucketTest) {
	dir := t.TempDir()
	testfiles.Write(t.T, dir, "endless.toml", endless)
	paused := testfiles.Start(t.T, dir, "puzzlemill", "run", "endless.toml", "--workers", "1", "-o", t.prefix)
	t.await(paused, "plan.json")
	t.must(paused.Process.Signal(syscall.SIGSTOP))
	says(t.T, t.run("--force").Exits(t, 0), "takes over in")
	t.must(paused.Process.Signal(syscall.SIGCONT))
	says(t.T, paused.Exits(t, 1), "the lease on "+t.prefix+" is lost")
	t.isTheLocalRun()
}

// testDamage makes and checks its run through the library.
func testDamage(t bucketTest) {
	made, err := puzzlemill.Run(t.Context(), strings.NewReader(recipe), puzzlemill.Options{Dir: t.prefix})
	t.must(err)
	literal := datasets.Run{Dir: t.prefix, Plan: made.Plan, Manifest: made.Manifest}
	t.must(literal.Check())
	const part = "levels/tubes-00001.parquet"
	s := s3test.Open(t.T, t.prefix)
	data, err := store.Read(s, part)
	t.must(err)
	data[len(data)-5] ^= 0x10 // in the footer's length, which a parser would believe
	t.must(store.WriteBytes(s, part, data))
	t.must(s.Remove("deals/deals-00000.parquet"))
	says(t.T, t.start("verify", t.prefix).Exits(t, 1), t.prefix+"/"+part+" is damaged", "deals-00000.parquet is missing")
	says(t.T, t.run().Exits(t, 0), t.prefix+"/"+part+" is missing or damaged; rebuilding it")
	t.isTheLocalRun()
}

func testShardsApart(t bucketTest) {
	near, far := t.TempDir(), t.prefix+"-1"
	t.run("--shard", "0/2", "-o", near).Exits(t, 0)
	t.run("--shard", "1/2", "-o", far).Exits(t, 0)
	says(t.T, t.start("merge", near, far, "-o", far+"/").Exits(t, 2), "one of the shards")
	t.start("merge", near, far, "-o", t.prefix).Exits(t, 0)
	t.isTheLocalRun()
}

func testWrongSettings(t bucketTest) {
	const wrong = "a-secret-to-hide"
	closed := testfiles.FreeAddresses(t, 1)[0]
	for _, c := range []struct {
		setting, output string
		code            int
		want            string
	}{
		{"AWS_SECRET_ACCESS_KEY=" + wrong, t.prefix, 2, "refused the credentials"},
		{"AWS_REGION=us-east-1", "s3://none/run", 2, "has no bucket none"},
		{"AWS_ENDPOINT_URL=http://me:" + wrong + "@" + closed, t.prefix, 1, "http://" + closed + " is unavailable"},
	} {
		output := testfiles.Start(t.T, t.dir, "env", c.setting, "puzzlemill", "run", "recipe.toml", "-o", c.output).Exits(t, c.code)
		says(t.T, output, c.want)
		if strings.Contains(output, wrong) || strings.Contains(output, s3test.Secret) || strings.Count(output, "\n") != 1 {
			t.Errorf("want one line and no secret:\n%s", output)
		}
	}
}

// blindWorker starts a worker that cannot see the run, and returns what messages call it.
func blindWorker(t bucketTest, server temporalServer) (name string) {
	worker := testfiles.Start(t.T, t.TempDir(), "env", "AWS_SECRET_ACCESS_KEY=wrong",
		"puzzlemill-cluster", "worker", "--workers", "1", "--address", server.address, "--task-queue", t.Name())
	host, err := os.Hostname()
	t.must(err)
	return fmt.Sprintf("%d@%s", worker.Process.Pid, host)
}

func testWorkers(t bucketTest, server temporalServer) {
	blind := blindWorker(t, server)
	run := server.start(t.T, t.dir, "run", "recipe.toml", "-o", t.prefix, "--heartbeat-timeout", "1m")
	run.Until(t.T, func() bool { return strings.Contains(run.Output(), "Worker "+blind+" could not make a part") })
	server.worker(t.T)
	server.worker(t.T)
	if output := run.Exits(t, 0); strings.Contains(output, "making them here") {
		t.Errorf("the workers left parts unmade:\n%s", output)
	}
	t.isTheLocalRun()
}

func testNoSoundWorker(t bucketTest, server temporalServer) {
	blind := blindWorker(t, server)
	output := server.start(t.T, t.dir, "run", "recipe.toml", "-o", t.prefix, "--heartbeat-timeout", "3s").Exits(t, 1)
	says(t.T, output, "no worker can make the parts", "worker "+blind+": it cannot read the run", "refused the credentials")
}

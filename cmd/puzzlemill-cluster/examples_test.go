//go:build unix

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func example(t *testing.T, name string) string {
	t.Helper()
	return testfiles.Path(t, "examples/nightly/"+name)
}

type kubernetesJob struct {
	Spec struct {
		Completions          int
		PodReplacementPolicy string                        `yaml:"podReplacementPolicy"`
		PodFailurePolicy     struct{ Rules []failureRule } `yaml:"podFailurePolicy"`
		Template             struct {
			Spec struct {
				RestartPolicy string `yaml:"restartPolicy"`
				Containers    []struct{ Command []string }
			}
		}
	}
}

type failureRule struct {
	Action      string
	OnExitCodes struct {
		Operator string
		Values   []int
	} `yaml:"onExitCodes"`
}

func kubernetesJobs(t *testing.T) (jobs []kubernetesJob) {
	t.Helper()
	documents := yaml.NewDecoder(bytes.NewReader(testfiles.Read(t, example(t, "kubernetes.yaml"))))
	for {
		var job kubernetesJob
		if err := documents.Decode(&job); errors.Is(err, io.EOF) && len(jobs) == 2 {
			return jobs
		} else if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
}

func TestKubernetesRetriesNeitherBadInputNorAFailedCheck(t *testing.T) {
	for _, job := range kubernetesJobs(t) {
		final := slices.ContainsFunc(job.Spec.PodFailurePolicy.Rules, func(r failureRule) bool {
			return r.Action == "FailJob" && r.OnExitCodes.Operator == "In" && slices.Equal(r.OnExitCodes.Values, []int{2, 3})
		})
		// Kubernetes takes a failure policy only with these two values.
		if !final || job.Spec.PodReplacementPolicy != "Failed" || job.Spec.Template.Spec.RestartPolicy != "Never" {
			t.Errorf("got %+v", job)
		}
	}
}

func TestTheKubernetesScriptStopsAtAFailedJob(t *testing.T) {
	for conditions, code := range map[string]int{"SuccessCriteriaMet Complete": 0, "FailureTarget Failed": 1} {
		dir := t.TempDir()
		kubectl := "#!/bin/sh\ncase $1 in apply) echo \"$3\"; grep command: ;; get) echo " + conditions + " ;; esac\n"
		if err := os.WriteFile(filepath.Join(dir, "kubectl"), []byte(kubectl), 0o777); err != nil {
			t.Fatal(err)
		}
		output := testfiles.Start(t, dir, "env", "PATH="+dir+":"+os.Getenv("PATH"), "sh", example(t, "kubernetes.sh"), "s3://b/runs", "2026-03-01").Exits(t, code)
		says(t, output, "step=shards", `-o, "s3://b/runs/2026-03-01"`)
		if merged := strings.Contains(output, "step=merge"); merged != (code == 0) {
			t.Errorf("with %s:\n%s", conditions, output)
		}
	}
}

func TestTheGitHubExamplePassesActionlint(t *testing.T) {
	testfiles.Start(t, t.TempDir(), testfiles.Program(t, "actionlint"), example(t, "github-actions.yml")).Exits(t, 0)
}

// runExample runs an example's shards all at once, and then its merge. Its night is 0, the recipe's own seed.
func runExample(t bucketTest, shards int, shard, merge string) {
	start := func(command string, index int) *testfiles.Process {
		return testfiles.Start(t.T, t.dir, "env", "RUNS="+t.prefix, "NIGHT=0", "SHARD="+strconv.Itoa(index), "sh", "-c", "exec "+command)
	}
	var running []*testfiles.Process
	for index := range shards {
		running = append(running, start(shard, index))
	}
	for _, p := range running {
		p.Exits(t, 0)
	}
	start(merge, 0).Exits(t, 0)
	bucketTest{t.T, t.dir, t.prefix + "/0"}.isTheLocalRun()
}

func testKubernetesCommands(t bucketTest) {
	jobs, shell := kubernetesJobs(t.T), strings.NewReplacer("RUNS", "$RUNS", "NIGHT", "$NIGHT", "$(JOB_COMPLETION_INDEX)", "$SHARD")
	command := func(job kubernetesJob) string {
		return shell.Replace(strings.Join(job.Spec.Template.Spec.Containers[0].Command, " "))
	}
	runExample(t, jobs[0].Spec.Completions, command(jobs[0]), command(jobs[1]))
}

func testGitHubCommands(t bucketTest) {
	steps := regexp.MustCompile(`run: (puzzlemill .*)`).FindAllSubmatch(testfiles.Read(t, example(t.T, "github-actions.yml")), -1)
	runExample(t, 4, string(steps[0][1]), string(steps[1][1]))
}

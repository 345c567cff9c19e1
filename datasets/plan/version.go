package plan

import (
	"cmp"
	"runtime/debug"
	"strings"
)

const module = "github.com/puzzlemill/puzzlemill"

// release is set by the linker in a release's archives.
var release string

// Version returns puzzlemill's version: the release, else what Go recorded of its module, else "devel".
func Version() string {
	version, _ := versions(debug.ReadBuildInfo())
	return version
}

// versions returns puzzlemill's version and, if another program embeds it, that program's path and version.
func versions(build *debug.BuildInfo, known bool) (version, program string) {
	if !known {
		return cmp.Or(release, "devel"), ""
	}
	own := &build.Main
	for _, dependency := range build.Deps {
		if dependency.Path == module {
			own = cmp.Or(dependency.Replace, dependency)
		}
	}
	if !strings.HasPrefix(build.Path, module+"/cmd/") {
		program = build.Path + " " + versionOf(&build.Main)
	}
	return cmp.Or(release, versionOf(own)), program
}

func versionOf(m *debug.Module) string { return cmp.Or(strings.Trim(m.Version, "()"), "devel") }

// New returns the plan of some jobs, as this build runs them by default.
func New(seed string, jobs ...Job) *Plan {
	version, program := versions(debug.ReadBuildInfo())
	return &Plan{Format: Format, Version: version, Program: program, TableFormat: "parquet", Seed: seed, Jobs: jobs}
}

package plan

import "runtime/debug"

// release is set by the linker in a release's archives.
var release string

// Version returns the program's version: the release, else what Go recorded of the module, else "devel".
func Version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}

// New returns the plan of some jobs, as this build runs them by default.
func New(seed string, jobs ...Job) *Plan {
	return &Plan{Format: Format, Version: Version(), TableFormat: "parquet", Seed: seed, Jobs: jobs}
}

package plan

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// A run resumes only under the build that began it, so two builds that may give different tables must have different
// versions. Where Go has recorded no version, or uncommitted changes, a hash of the build's contents is added.

const module = "github.com/puzzlemill/puzzlemill"

// release is set by the linker in a release's archives.
var release string

// OwnSource is puzzlemill's source code. The root package sets it, since only that package can embed all the others.
var OwnSource fs.FS

var thisBuild = sync.OnceValues(func() (version, program string) {
	build, _ := debug.ReadBuildInfo()
	return versions(cmp.Or(build, new(debug.BuildInfo)), hashSource, hashExecutable)
})

// Version returns puzzlemill's version, such as v1.2.0 or devel+3fa9c1d07b2e.
func Version() string {
	version, _ := thisBuild()
	return version
}

// New returns the plan of some jobs, as this build runs them by default.
func New(seed string, jobs ...Job) *Plan {
	version, program := thisBuild()
	return &Plan{Format: Format, Version: version, Program: program, TableFormat: "parquet", Seed: seed, Jobs: jobs}
}

// Build names the build that made the plan.
func (p *Plan) Build() string {
	if p.Program == "" {
		return "puzzlemill " + p.Version
	}
	return p.Program + " with puzzlemill " + p.Version
}

// ThisBuild names the running build, as Plan.Build would.
func ThisBuild() string { return New("").Build() }

// versions returns puzzlemill's version and, if another program embeds it, that program's path and version.
//
// puzzlemill itself is told by its source, so that puzzlemill and puzzlemill-cluster can finish each other's runs when
// they come from one tree. Another program's source is out of reach, so that is told by its executable.
func versions(build *debug.BuildInfo, sourceHash, executableHash func() string) (version, program string) {
	own := &build.Main
	if at := slices.IndexFunc(build.Deps, func(m *debug.Module) bool { return m.Path == module }); at >= 0 {
		own = build.Deps[at]
	}
	if version = cmp.Or(release, versionOf(own)); release == "" && mayBeEdited(own) {
		version += sourceHash()
	}
	if strings.HasPrefix(build.Path, module+"/cmd/") {
		return version, ""
	}
	program = build.Path + " " + versionOf(&build.Main)
	if mayBeEdited(&build.Main) || slices.ContainsFunc(build.Deps, mayBeEdited) {
		program += executableHash()
	}
	return version, program
}

func versionOf(m *debug.Module) string {
	return cmp.Or(strings.Trim(cmp.Or(m.Replace, m).Version, "()"), "devel")
}

// mayBeEdited reports whether a module came from a folder whose contents its version does not settle.
func mayBeEdited(m *debug.Module) bool {
	return versionOf(m) == "devel" || strings.HasSuffix(versionOf(m), "dirty")
}

// hashSource returns a suffix for a version, from every file of OwnSource but the tests.
func hashSource() string {
	if OwnSource == nil {
		return "" // a program that uses only some of the packages, and is told by its executable
	}
	sum := sha256.New()
	_ = fs.WalkDir(OwnSource, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files can always be read
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			content, _ := fs.ReadFile(OwnSource, name)
			fmt.Fprintln(sum, name, len(content))
			sum.Write(content)
		}
		return nil
	})
	return fmt.Sprintf("+%.6x", sum.Sum(nil))
}

// goBuildID matches the hash of all its inputs that the Go linker puts near the start of an executable.
var goBuildID = regexp.MustCompile(`[\w-]{20}(/[\w-]{20}){3}`)

// hashExecutable returns a suffix for a version. The build id saves reading some 70 MB at each start.
func hashExecutable() string {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return "+" + rand.Text() // a build that cannot be read is never taken for another
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 32<<10))
	sum := sha256.New()
	sum.Write(head)
	if !goBuildID.Match(head) {
		_, _ = io.Copy(sum, file)
	}
	return fmt.Sprintf("+%.6x", sum.Sum(nil))
}

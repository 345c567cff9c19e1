package plan

import (
	"runtime/debug"
	"testing"
	"testing/fstest"
)

func TestABuildWithoutASettledVersionIsToldByItsContents(t *testing.T) {
	own := func(command, version string) debug.BuildInfo {
		return debug.BuildInfo{Path: module + "/cmd/" + command, Main: debug.Module{Path: module, Version: version}}
	}
	game := func(version string, deps ...*debug.Module) debug.BuildInfo {
		return debug.BuildInfo{Path: "game", Main: debug.Module{Path: "game", Version: version}, Deps: deps}
	}
	released := &debug.Module{Path: module, Version: "v1.2.0"}
	local := func(path string) *debug.Module {
		return &debug.Module{Path: path, Version: "v1.2.0", Replace: &debug.Module{Version: "(devel)"}}
	}
	for want, build := range map[[2]string]debug.BuildInfo{
		{"v1.2.0", ""}:                      own("puzzlemill", "v1.2.0"),
		{"v1.2.0+dirty+source", ""}:         own("puzzlemill", "v1.2.0+dirty"),
		{"devel+source", ""}:                own("puzzlemill-cluster", "(devel)"),
		{"v1.2.0", "game v9.0.0"}:           game("v9.0.0", released),
		{"v1.2.0", "game devel+exe"}:        game("(devel)", released),
		{"v1.2.0", "game v9.0.0+dirty+exe"}: game("v9.0.0+dirty", released),
		{"v1.2.0", "game v9.0.0+exe"}:       game("v9.0.0", released, local("rules")),
		{"devel+source", "game v9.0.0+exe"}: game("v9.0.0", local(module)),
	} {
		version, program := versions(&build, func() string { return "+source" }, func() string { return "+exe" })
		if [2]string{version, program} != want {
			t.Errorf("got %q and %q, want %q", version, program, want)
		}
	}
}

func TestTheSourceHashFollowsTheCodeAndNotItsTests(t *testing.T) {
	defer func() { OwnSource = nil }()
	hash := func(code, test string) string {
		OwnSource = fstest.MapFS{"solve/bfs.go": {Data: []byte(code)}, "solve/bfs_test.go": {Data: []byte(test)}}
		return hashSource()
	}
	if hash("a", "a") == hash("b", "a") || hash("a", "a") != hash("a", "b") {
		t.Error("the hash must change with the code alone")
	}
}

func TestAnExecutableHasOneHash(t *testing.T) {
	if first, second := hashExecutable(), hashExecutable(); first != second {
		t.Errorf("got %s and then %s, so no run could resume", first, second)
	}
}

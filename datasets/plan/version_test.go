package plan

import (
	"runtime/debug"
	"testing"
)

func TestAProgramThatEmbedsPuzzlemillRecordsBothVersions(t *testing.T) {
	game := debug.Module{Path: "example.com/game", Version: "v9.0.0"}
	for want, build := range map[[2]string]debug.BuildInfo{
		{"v1.2.0", ""}:                        {Path: module + "/cmd/puzzlemill", Main: debug.Module{Path: module, Version: "v1.2.0"}},
		{"devel", ""}:                         {Path: module + "/cmd/puzzlemill-cluster", Main: debug.Module{Path: module, Version: "(devel)"}},
		{"v1.2.0", "example.com/game v9.0.0"}: {Path: game.Path, Main: game, Deps: []*debug.Module{{Path: module, Version: "v1.2.0"}}},
		{"devel", "example.com/game v9.0.0"}:  {Path: game.Path, Main: game, Deps: []*debug.Module{{Path: module, Version: "v1.2.0", Replace: &debug.Module{}}}},
	} {
		if version, program := versions(&build, true); [2]string{version, program} != want {
			t.Errorf("got %q and %q, want %q", version, program, want)
		}
	}
}

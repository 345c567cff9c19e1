package main

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"puzzlemill": main})
}

// TestScripts runs testdata/script. Besides testscript's own commands, the scripts have
//
//	exits CODE COMMAND...   run a command that must end with that exit code
//	flip FILE OFFSET        flip one bit of a file; a negative offset counts from its end
//	same DIR DIR            the folders must hold the same files, byte for byte
//
// and $REPO, the root of the repository.
func TestScripts(t *testing.T) {
	repo := testfiles.Path(t, ".")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			for _, name := range testfiles.CacheVariables {
				env.Setenv(name, filepath.Join(env.WorkDir, ".home"))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(testfiles.ExitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
					ts.Fatalf("exit code %s, want %s", got, args[0])
				}
			},
			"flip": func(ts *testscript.TestScript, _ bool, args []string) {
				offset, err := strconv.Atoi(args[1])
				ts.Check(err)
				ts.Check(flipBit(ts.MkAbs(args[0]), offset))
			},
			"same": func(ts *testscript.TestScript, _ bool, args []string) {
				if diff := testfiles.Differences(ts.MkAbs(args[0]), ts.MkAbs(args[1])); diff != "" {
					ts.Fatalf("the folders differ:\n%s", diff)
				}
			},
		},
	})
}

func flipBit(path string, offset int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data[(offset+len(data))%len(data)] ^= 0x10
	return os.WriteFile(path, data, 0o666)
}

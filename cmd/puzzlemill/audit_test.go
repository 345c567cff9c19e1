//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestAKilledAuditResumesAndKeepsItsParts(t *testing.T) {
	const levels = 4200 // more than one chunk of the scratch file
	dir := t.TempDir()
	testfiles.Write(t, dir, "levels.txt", strings.Repeat("ABAB/BABA/-/-\nAABB/BBAA/-\nABBA/BAAB/-\n", levels/3))
	audit := func(args ...string) *testfiles.Process {
		return testfiles.Start(t, dir, "puzzlemill", append([]string{"audit", "water", "levels.txt", "--metrics=false"}, args...)...)
	}
	output := audit("-o", "want", "--json").Exits(t, 3)
	if last := fmt.Sprintf(`"seq":%d,"finding":"duplicate","detail":"it is the same puzzle as level 3 on line 3"`, levels-1); !strings.Contains(output, last) {
		t.Errorf("the findings lack %s", last)
	}

	const got = "runs/audit-levels"
	killed := audit()
	killed.Until(t, func() bool { return len(testfiles.Glob(dir, got+"/levels/audit-*")) >= 8 })
	killed.Kill()
	kept := map[string]os.FileInfo{}
	for _, receipt := range testfiles.Glob(dir, got+"/work/part-*") {
		part := filepath.Join(dir, got, "levels", strings.TrimSuffix(strings.TrimPrefix(filepath.Base(receipt), "part-"), "puzzlemill-note")+"parquet")
		kept[part], _ = os.Stat(part)
	}
	audit().Exits(t, 3)
	for part, before := range kept {
		if after, _ := os.Stat(part); !os.SameFile(before, after) {
			t.Errorf("%s was finished, and was made again", part)
		}
	}
	if diff := testfiles.Differences(filepath.Join(dir, "want"), filepath.Join(dir, got)); diff != "" {
		t.Errorf("the resumed audit differs from an unbroken one:\n%s", diff)
	}
}

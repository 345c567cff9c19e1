package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/puzzlemill/puzzlemill/datasets"
)

// auditRun audits the boards of the run that runJob has left, and gives the peak of report as its result.
func (s side) auditRun(c benchmark) (audit usage, results string, err error) {
	boards, dir := filepath.Join(s.dir, "boards.txt"), filepath.Join(s.dir, "audit")
	if err := errors.Join(os.RemoveAll(dir), writeBoards(filepath.Join(s.dir, "run"), boards)); err != nil {
		return audit, "", err
	}
	audit, _, err = s.puzzlemill(c, "audit", "slide", boards, "-o", dir)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 3) { // there are duplicates
		return audit, "", err
	}
	report, _, err := s.puzzlemill(c, "report", dir)
	return audit, fmt.Sprintf("report peaks at %.0f MB", report.peak/1e6), err
}

func writeBoards(dir, path string) error {
	run, err := datasets.Open(dir)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(file)
	for level, err := range run.Levels("job") {
		if err != nil {
			return errors.Join(err, file.Close())
		}
		fmt.Fprintln(lines, level.Board)
	}
	return errors.Join(lines.Flush(), file.Close())
}
